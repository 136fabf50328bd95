"""The form that filters and searches all the pages of a kit version's or a run's cases."""

from itertools import islice

from msgspec import Struct

from generator import __version__
from generator.library import addresses
from generator.library.library import Run, Version, version_of
from generator.pages.views.cases.matrix import outcomes_in
from generator.pages.views.outcomes import outcome_label
from generator.pages.views.page import Page

_MOST_CLASSES = 100  # in a page's own markup; the script adds the others from the index


class Choice(Struct):
    value: str
    label: str


class Menu(Struct):
    name: str
    label: str
    choices: list[Choice]


class Explorer(Struct):
    index: str
    pages: str  # the folder of the pages of cases
    lists: str
    sides: str  # the page that compares results of different runs
    search: str
    shows: list[Choice]
    menus: list[Menu]


def explorer_view(page: Page, target: Version | Run, has_source: bool = False) -> Explorer:
    """The form of filters. `has_source` adds the filter for verdicts that differ from the source tool's."""
    t, kit = page.t, version_of(target).facts
    assert kit, "a closed kit version has no cases to explore"
    prose = version_of(target).prose_in(t.code)
    classes = [Choice(name, prose.class_name(name)) for name in islice(kit.classes, _MOST_CLASSES)]
    menus = [Menu("class", t("kit.class"), classes)]
    shows, digest, what = [], kit.hashes.fixture, "kit"
    if isinstance(target, Run):
        models = [Choice(counts.id, target.name_of(counts.id)) for counts in target.configurations]
        outcomes = [Choice(name, outcome_label(name, kit.settings, t)) for name in outcomes_in(target)]
        menus = [Menu("outcome", t("find.outcome"), outcomes), *menus]
        by_model = ("model", "right", "wrong") if target.version.can_fail else ("model",)
        menus += [Menu(name, t(f"find.{name}"), models) for name in by_model]
        shows, digest, what = _shows(page, target, has_source), target.sha256, "run"
    sides = page.link(addresses.sides_page(version_of(target).subject), target.languages)
    return Explorer(
        # The query keeps a browser from using the index of an earlier draft, or of an earlier generator.
        index=f"{page.file(addresses.case_index(target.subject))}?{digest[:8]}-{__version__}",
        pages=pages_folder(page, target),
        lists=page.link(addresses.lists_page(target.subject, 1), target.languages),
        sides=f"{sides}?run={target.subject.run}",
        search=t(f"find.in.{what}"),
        shows=shows,
        menus=[menu for menu in menus if len(menu.choices) > 1],
    )


def pages_folder(page: Page, target: Version | Run) -> str:
    """The link to the folder that has the pages of cases."""
    url = addresses.in_language(addresses.cases_page(target.subject, 1), page.t.code, target.languages)
    return page.file(url.removesuffix("1/index.html") + "index.html").removesuffix("index.html")


def _shows(page: Page, run: Run, has_source: bool) -> list[Choice]:
    are_several = run.version.can_fail and len(run.configurations) > 1
    is_repeated = run.version.can_fail and run.repetitions > 1
    offered = {
        "failed": True,
        "disagree": are_several,
        "never": are_several or is_repeated,
        "unstable": is_repeated,
        "source": has_source,
        "retried": any(counts.retries for counts in run.configurations),
    }
    return [Choice(name, page.t(f"lists.{name}")) for name, applies in offered.items() if applies]
