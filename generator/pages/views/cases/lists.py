"""Pages that list the cases of each class or with each kind of result, for readers without JavaScript."""

import json
from collections.abc import Callable

from msgspec import Struct

from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import run_text
from generator.library.facts.cases import CaseLists, ListName, Stretch
from generator.library.library import Library, Run, Version, version_of
from generator.pages.views.cases.case_page import name_of
from generator.pages.views.cases.links import CaseFilter, to_filtered
from generator.pages.views.common import Link, Pager, PageView, crumbs, pager
from generator.pages.views.notices import Notices, case_notices
from generator.pages.views.page import Page


class ListSection(Struct):
    anchor: str
    heading: str
    extent: str
    filtered: str  # the link to these cases in full; empty if no filter selects them
    links: list[Link]
    goes_on: str  # the link to the rest of the list, on the next page


class CaseListsPage(PageView):
    heading: str
    crumbs: list[Link]
    mode: str
    caveat: str
    notices: Notices
    pager: Pager | None
    sections: list[ListSection]


def case_lists_page(
    page: Page,
    library: Library,
    target: Version | Run,
    lists: CaseLists,
    number: int,
    link_to: Callable[[str], Link],
) -> CaseListsPage:
    """Return the view of page `number` of the lists of cases. `link_to` turns a case's ID into a link to the case."""
    t, heading = page.t, page.t("lists.title")
    run, version = (target, target.version) if isinstance(target, Run) else (None, target)
    return CaseListsPage(
        title=f"{heading} · {name_of(page, target)}",
        description=t("lists.lede"),
        heading=heading,
        crumbs=crumbs(page, version, run),
        mode=t(f"mode.{run.mode}.name") if run else "",
        caveat=run_text.mode_caveat(run, t) if run else "",
        notices=case_notices(page, library, target, ""),
        pager=pager(number, len(lists.pages), t),
        sections=[_section(page, target, stretch, number, link_to) for stretch in lists.pages[number - 1]],
    )


def list_label(target: Version | Run, name: ListName, t: Language) -> str:
    if name.kind == "class":
        return t("lists.class", name=version_of(target).prose_in(t.code).class_name(name.of))
    if name.labels and isinstance(target, Run):
        field, expected, answered = name.labels
        text = t("lists.confused", field=field, expected=label_text(expected, t), answered=label_text(answered, t))
        return joined(" · ", [target.name_of(name.of), text]) if name.of else text
    if name.of and isinstance(target, Run):
        return t("cases.better" if name.kind == "better" else "lists.wrong", name=target.name_of(name.of))
    return t(f"lists.{name.kind}")


def label_text(label: str | None, t: Language) -> str:
    """Return the text to show for a row or column of a confusion matrix. `label` is JSON, so `"cat"` gives `cat`."""
    if label is None:
        return t("confusion.no_label")
    return json.loads(label) or label if label.startswith('"') else label or t("reason.absent")


def to_same_cases(page: Page, target: Version | Run, name: ListName) -> str:
    """Return a link to the pages of cases, filtered to the cases in the list `name`, or "" if no filter does that."""
    match name.kind:
        case "class":
            wanted = CaseFilter(class_name=name.of)
        case "wrong":
            wanted = CaseFilter(show="failed", model=name.of)
        case "better":
            wanted = CaseFilter(right=name.of, wrong=name.rival)
        case "failed" | "disagree" | "never" | "unstable" | "source" | "retried":
            wanted = CaseFilter(show=name.kind)
        case _:
            return ""
    return to_filtered(page, target, wanted)


def _section(
    page: Page, target: Version | Run, stretch: Stretch, number: int, link_to: Callable[[str], Link]
) -> ListSection:
    t, (whole, places) = page.t, stretch
    total = len(whole.cases)
    part = t("case.range", first=places.start + 1, last=places.stop, of=total)
    return ListSection(
        anchor=whole.anchor,
        heading=list_label(target, whole.name, t),
        extent=t("case.count", n=total) if len(places) == total else part,
        filtered=to_same_cases(page, target, whole.name),
        links=list(map(link_to, whole.cases[places.start : places.stop])),
        goes_on=f"../{number + 1}/index.html#{whole.anchor}" if places.stop < total else "",
    )
