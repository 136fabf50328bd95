"""Keeping a page of cases under 1 MB.

Sizes are estimated from the raw texts, before anything is rendered. If a page would be too large, each of its longer
cases moves to pages of its own. It leaves behind a link and a line for each answer or, if there is no room for those,
its attempts' anchors. An input or output that is too long for any page is shown by its start, and links to a text file.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup
from msgspec import structs

from generator.evidence import jsontext
from generator.library import addresses
from generator.library.library import Run, Version
from generator.pages.site.renderer import Renderer, SiteFile
from generator.pages.views.cases.case_page import CasesPage, CaseView, Column, name_of
from generator.pages.views.cases.outputs import Output, abridged_output, moved_output, output_bytes, output_text
from generator.pages.views.common import Link, html_bytes, paginate
from generator.pages.views.page import Page

CASE_BYTES = 700_000  # of one case, on one of its own pages

_PAGE_BYTES = 900_000  # of a page's cases, matrix and filters together
_CASE_TAG_BYTES = 150
_SHORT_CASE_BYTES = 2000  # a case this short never moves
_SHORT_STATEMENT_BYTES = 4000  # a statement this short also stays behind, where its case moves
_ANCHOR_BYTES = 400_000  # of the anchors that all the moved cases of a page leave behind
_LATER_ANCHOR_BYTES = 180_000  # of the anchors, on a case's first page, of the attempts on its later pages


class DrawnStatement(NamedTuple):
    """A case's input and expected answer, rendered once for the pages of its kit and of all its runs."""

    html: Markup
    size: int
    whole_text: str = ""  # for the text file, if `html` shows only the start


class _Answer(NamedTuple):
    column: str
    outputs: list[Output]  # one, or none if the model was not run on the case


def statement_file(number: int) -> str:
    return f"{number}-input.txt"


class CaseListing:
    """Renders one page of cases.

    A case that is too large for it gets its own pages or text files in the same folder.
    """

    def __init__(self, renderer: Renderer, page: Page, target: Version | Run, view: CasesPage) -> None:
        self._renderer = renderer
        self._page = page
        self._target = target
        self._view = view
        self._template = "receipt_cases.html" if isinstance(target, Run) else "kit_cases.html"

    def files(self, cases: list[CaseView], statements: Sequence[DrawnStatement]) -> Iterator[SiteFile]:
        total = self._view.navigation_bytes() + _bytes_of(cases, statements)
        if total > _PAGE_BYTES or any(statement.whole_text for statement in statements):
            sizes = [_bytes_of([case], [statement]) for case, statement in zip(cases, statements, strict=True)]
            moving = [
                place for place, size in enumerate(sizes) if size > _SHORT_CASE_BYTES or statements[place].whole_text
            ]
            statements = list(statements)
            for place in moving:
                number = (self._view.number - 1) * addresses.CASES_PER_PAGE + place + 1
                yield from self._own_files(cases[place], statements[place], number)
                if statements[place].size > _SHORT_STATEMENT_BYTES:
                    statements[place] = DrawnStatement(Markup(), 0)
                cases[place] = self._stand_in(cases[place], statements[place], number)
            room = _PAGE_BYTES - _bytes_of(cases, statements)
            if structs.replace(self._view, matrix=None).navigation_bytes() > room:
                moved = [cases[place] for place in moving]
                for case, anchors in zip(moved, self._kept_anchors(moved), strict=True):
                    case.columns, case.kept_anchors = (), anchors
            elif self._view.navigation_bytes() > room:
                self._view.matrix = None  # the moved cases' lines already show every verdict
        yield self._renderer.page(self._template, self._page, structs.replace(self._view, cases=cases))

    def _kept_anchors(self, cases: list[CaseView]) -> list[list[str]]:
        """For cases that get pages of their own, return the HTML anchors of their attempts to keep on the shared page.

        All are kept if they fit. Otherwise each case keeps its first few, and any that the page's grid of verdicts
        links to. assets/cases.js follows a link to any attempt, whether its anchor is kept or not.
        """
        anchors = [_anchors(case, case.columns) for case in cases]
        if sum(_span_bytes(anchor) for own in anchors for anchor in own) <= _ANCHOR_BYTES:
            return anchors
        marked = self._view.matrix.anchors() if self._view.matrix else set()
        share = _ANCHOR_BYTES // 2 // addresses.CASES_PER_PAGE
        return [list(dict.fromkeys([*_first(own, share), *filter(marked.__contains__, own)])) for own in anchors]

    def _stand_in(self, case: CaseView, statement: DrawnStatement, number: int) -> CaseView:
        words = self._page.t("output.own_page" if isinstance(self._target, Run) else "case.own_page")
        own_page = Link(words, f"{self._href(number, 1)}#{case.anchor}")
        columns = [Column(name, [moved_output(one, own_page) for one in outputs]) for name, outputs in case.columns]
        return structs.replace(case, statement=statement.html, columns=columns, own_page=own_page)

    def _own_files(self, case: CaseView, statement: DrawnStatement, number: int) -> Iterator[SiteFile]:
        """The pages and text files of one case that is too large for its list. `number` counts cases from one."""
        if statement.whole_text:
            yield self._text_file(statement_file(number), statement.whole_text)
        answers: list[_Answer] = []
        for column in case.columns:
            for output in column.outputs:
                if output_bytes([output], case.anchor) > CASE_BYTES:
                    name = f"{number}-output-{len(answers) + 1}.txt"
                    yield self._text_file(name, output_text(output))
                    output = abridged_output(output, name)
                answers.append(_Answer(column.name, [output]))
            if not column.outputs:
                answers.append(_Answer(column.name, []))

        def size(item: DrawnStatement | _Answer) -> int:
            if isinstance(item, DrawnStatement):
                return item.size
            return html_bytes([item.column]) + output_bytes(item.outputs, case.anchor)

        items: list[DrawnStatement | _Answer] = [statement, *answers]
        pages = paginate(items, CASE_BYTES, size)
        yield from self._own_pages(case, number, [_columns(shown) for shown in pages])

    def _own_pages(self, case: CaseView, number: int, pages: list[list[Column]]) -> Iterator[SiteFile]:
        target, t = self._target, self._page.t
        name = t("output.by_id" if isinstance(target, Run) else "case.by_id", id=case.id)
        later_anchors = [anchor for columns in pages[1:] for anchor in _anchors(case, columns)]
        for sheet, columns in enumerate(pages, 1):
            heading = t("case.sheet", name=name, count=sheet, of=len(pages)) if len(pages) > 1 else name
            page = Page(addresses.single_case_page(target.subject, number, sheet), t)
            # The same case may be short enough to stay on its list in another language, so the switch leads there.
            page.translations = self._page.translations
            shown = case if sheet == 1 else structs.replace(case, statement=Markup(), notices=())
            view = structs.replace(
                self._view,
                title=f"{heading} · {name_of(page, target)}",
                heading=heading,
                explorer=None,
                pager=None,
                matrix=None,
                cases=[structs.replace(shown, columns=columns)],
                back=f"index.html#{case.anchor}",
                earlier=self._href(number, sheet - 1) if sheet > 1 else "",
                later=self._href(number, sheet + 1) if sheet < len(pages) else "",
                later_anchors=_first(later_anchors, _LATER_ANCHOR_BYTES) if sheet == 1 else (),
            )
            yield self._renderer.page(self._template, page, view)

    def _text_file(self, name: str, text: str) -> SiteFile:
        """A text file beside the page, with a byte-order mark so that a browser need not guess its encoding."""
        return SiteFile(self._page.url.removesuffix("index.html") + name, jsontext.encode(f"\ufeff{text}"))

    def _href(self, number: int, sheet: int) -> str:
        return addresses.single_case_page(self._target.subject, number, sheet).rpartition("/")[2]


def _bytes_of(cases: Sequence[CaseView], statements: Sequence[DrawnStatement]) -> int:
    columns = [column for case in cases for column in case.columns]
    names = [case.id + 2 * case.anchor + case.class_name for case in cases] + [column.name for column in columns]
    notices = [notice.prose.html for case in cases for notice in case.notices if not isinstance(notice, Link)]
    outputs = [output for column in columns for output in column.outputs]
    drawn = sum([statement.size for statement in statements]) + len("".join(notices).encode())
    longest_anchor = max([case.anchor for case in cases], key=len)
    return drawn + _CASE_TAG_BYTES * len(cases) + html_bytes(names) + output_bytes(outputs, longest_anchor)


def _columns(items: Sequence[DrawnStatement | _Answer]) -> list[Column]:
    answers = groupby((item for item in items if isinstance(item, _Answer)), lambda answer: answer.column)
    return [Column(name, [output for answer in own for output in answer.outputs]) for name, own in answers]


def _anchors(case: CaseView, columns: Sequence[Column]) -> list[str]:
    headings = (output.heading for column in columns for output in column.outputs)
    return [case.anchor + suffix for heading in headings for suffix in (heading.anchor, *heading.other_anchors)]


def _first(anchors: list[str], most_bytes: int) -> list[str]:
    return paginate(anchors, most_bytes, _span_bytes)[0]


def _span_bytes(anchor: str) -> int:
    return len(f'<span id="{anchor}"></span>'.encode())
