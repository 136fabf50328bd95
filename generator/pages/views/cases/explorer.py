"""The form that filters and searches all the pages of a kit version's or a run's cases, and the index that it loads."""

from collections.abc import Iterable
from itertools import islice

from msgspec import Struct

from generator.evidence.names import slug
from generator.language.language import Language
from generator.library import addresses
from generator.library.facts.kit import KitFacts
from generator.library.facts.matrix import LETTERS
from generator.library.library import Run, Version, version_of
from generator.pages.views.cases.matrix import outcomes_in
from generator.pages.views.outcomes import outcome_label
from generator.pages.views.page import Page

_MOST_CLASSES = 100  # in a page's own markup; the script adds the others from the index
_SCRIPT_STRINGS = (
    *("matching", "here", "filtered", "better", "not_run", "chosen", "previous", "next"),
    *("searching", "unread", "from_disk", "ids_only", "matching_on_page", "matching_ids", "gathering", "ungathered"),
    *(f"named.{name}" for name in ("duel", "right", "wrong", "model", "outcome", "class", "q")),
)
_PLACEHOLDERS = {"count": "#1", "of": "#2", "name": "#1", "rival": "#2"}  # the script fills these in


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
    search: str
    search_from_disk: str
    has_cases: bool  # whether the form's page shows cases, so that matches can be shown on it
    shows: list[Choice]
    menus: list[Menu]


class CaseIndex(Struct):
    """What assets/explore.js needs to filter all the cases. To search their text, it fetches their pages."""

    per_page: int
    ids: list[str]
    slugs: dict[str, str]  # the spelling in anchors of each ID that is spelled differently there
    classes: list[str]
    class_of: list[int]
    configurations: list[str]
    letters: dict[str, str]  # by outcome
    patterns: list[str]  # each distinct pattern of outcomes on a case, in those letters
    pattern_of: list[int]
    sentences: dict[str, dict[str, str]]  # the script's messages, by language and then by name


def explorer_view(page: Page, target: Version | Run, has_source: bool = False, *, has_cases: bool = True) -> Explorer:
    """The form of filters. `has_source` adds the filter for verdicts that differ from the source tool's."""
    t, kit = page.t, _kit_of(target)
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
    return Explorer(
        index=f"{page.file(addresses.case_index(target.subject))}?{digest[:8]}",  # a draft's index changes
        pages=pages_folder(page, target),
        lists=page.link(addresses.lists_page(target.subject, 1), target.languages),
        search=t(f"find.in.{what}"),
        search_from_disk=t("find.in.page" if has_cases else "find.in.ids"),
        has_cases=has_cases,
        shows=shows,
        menus=[menu for menu in menus if len(menu.choices) > 1],
    )


def pages_folder(page: Page, target: Version | Run) -> str:
    """The link to the folder that has the pages of cases."""
    url = addresses.in_language(addresses.cases_page(target.subject, 1), page.t.code, target.languages)
    return page.file(url.removesuffix("1/index.html") + "index.html").removesuffix("index.html")


def case_index(target: Version | Run, languages: Iterable[Language]) -> CaseIndex:
    kit = _kit_of(target)
    numbers = {case: number for number, listed in enumerate(kit.classes.values()) for case in listed.cases}
    facts = target.facts if isinstance(target, Run) else None
    configurations, letters = ([summary.id for summary in facts.summaries], facts.letters) if facts else ([], [])
    patterns = {pattern: number for number, pattern in enumerate(dict.fromkeys(letters))}
    keys = {name: f"find.{name}" for name in _SCRIPT_STRINGS} | {
        "searched": f"find.searched.{'run' if facts else 'kit'}"
    }
    return CaseIndex(
        per_page=addresses.CASES_PER_PAGE,
        ids=kit.case_ids,
        slugs={name: spelled for name in (*kit.case_ids, *configurations) if (spelled := slug(name)) != name},
        classes=list(kit.classes),
        class_of=[numbers[case] for case in kit.case_ids],
        configurations=configurations,
        letters=LETTERS,
        patterns=list(patterns),
        pattern_of=[patterns[pattern] for pattern in letters],
        sentences={t.code: {name: str(t(key, **_PLACEHOLDERS)) for name, key in keys.items()} for t in languages},
    )


def _kit_of(target: Version | Run) -> KitFacts:
    facts = version_of(target).facts
    assert facts, "a closed kit version has no cases to explore"
    return facts


def _shows(page: Page, run: Run, has_source: bool) -> list[Choice]:
    are_several = run.version.can_fail and len(run.configurations) > 1
    is_repeated = run.version.can_fail and run.repetitions > 1
    offered = {
        "failed": True,
        "disagree": are_several,
        "never": are_several or is_repeated,
        "unstable": is_repeated,
        "source": has_source,
    }
    return [Choice(name, page.t(f"lists.{name}")) for name, applies in offered.items() if applies]
