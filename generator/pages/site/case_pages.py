"""The pages of cases, which can be drawn only while a kit or a part of a receipt is in memory."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate

from markupsafe import Markup
from msgspec import structs

from generator.evidence.kits.kit import Kit
from generator.evidence.receipts.parts import CaseResults, Part
from generator.library import addresses
from generator.library.facts.matrix import matrix_rows
from generator.library.library import Library, Run, Version, version_of
from generator.pages.site.cutting import sheets
from generator.pages.site.renderer import Renderer, SiteFile, visible
from generator.pages.views.cases import CasesPage, CaseView, Column, case_view, cases_page, name_of, newer_than
from generator.pages.views.common import Link
from generator.pages.views.matrix import Matrices
from generator.pages.views.outputs import Outputs
from generator.pages.views.page import Page
from generator.pages.views.statements import statement_view
from generator.project import workers

_CASES_IN_A_JOB = 10 * addresses.CASES_PER_PAGE
_HEAVY_PAGE_BYTES = 900_000
_HEAVY_CASE_BYTES = 2000
_MOST_WITH_MATRICES = 50_000  # attempts; in a larger run they would be a tenth of the site
_MARK_BYTES = 85
_MOST_MARKS = 10  # for one case and configuration
_SHEET_BYTES = 700_000
_OUTPUT_LABEL_BYTES = 100
_KEPT_BYTES = 4000  # of a heavy case's statement, and at least as much of its anchors, on the page that lists it
_LISTED_ANCHOR_BYTES = 400_000  # on a page that lists heavy cases
_LATER_ANCHOR_BYTES = 180_000  # on the first of a case's own pages
_ATTEMPT_ANCHOR = re.compile(r' id="([^"]*~[^"]*)"')


class CasePages:
    """Draws the cases of one kit version and then those of its runs. It hands out pages, and writes nothing."""

    def __init__(self, renderer: Renderer, library: Library, version: Version, kit: Kit) -> None:
        self._renderer = renderer
        self._library = library
        self._version = version
        self._kit = kit
        self._newer = newer_than(version, library.publication)
        # By language. They are the same on the kit's own pages and on those of each run.
        self._statements: dict[str, list[Markup]] = {language: [] for language in version.languages}

    def draw_kit(self, keep: Callable[[list[SiteFile]], None] | None) -> None:
        """Call this once, before `of_part`. Without `keep`, the kit's own pages are left out."""
        count, languages = self._version.case_count, self._version.languages
        stretches = [range(start, min(start + _CASES_IN_A_JOB, count)) for start in range(0, count, _CASES_IN_A_JOB)]
        jobs = [(language, stretch) for language in languages for stretch in stretches]

        def draw(job: tuple[str, range]) -> tuple[str, list[Markup], list[SiteFile]]:
            language, stretch = job
            t, cases = self._renderer.theme.language(language), self._kit.ordered_cases[stretch.start : stretch.stop]
            views = (statement_view(self._kit, case, t) for case in cases)
            statements = self._renderer.fragments("parts/statements.html", "statement", language, views)
            return language, statements, list(self._of_kit(language, stretch, statements)) if keep else []

        def collect(drawn: tuple[str, list[Markup], list[SiteFile]]) -> None:
            language, statements, files = drawn
            self._statements[language] += statements
            if keep:
                keep(files)

        case_bytes = len(self._kit.files["fixture.jsonl"]) // count
        workers.for_sizes([case_bytes * len(stretch) for _, stretch in jobs])(draw, jobs, collect)

    def of_part(self, run: Run, part: Part) -> Iterator[SiteFile]:
        attempts = sum(counts.attempts for counts in run.configurations)
        has_source = any(result.attempt.source_pass is not None for result in part.attempts)
        for language in run.languages:
            t = self._renderer.theme.language(language)
            outputs, matrices = Outputs(self._kit, run.graders, t), Matrices(run, t)
            for stretch in addresses.page_stretches(part.start + len(part.cases), part.start):
                page = self._page(run, stretch, language)
                results = part.cases[stretch.start - part.start : stretch.stop - part.start]
                view = cases_page(page, self._library, run, stretch, self._newer, has_source)
                if stretch.start == 0 or attempts <= _MOST_WITH_MATRICES:
                    view.matrix = matrices.of(matrix_rows(results, run.grid), len(results))
                cases = self._cases(page, run, stretch, self._statements[language][stretch.start : stretch.stop])
                listing = _Listing(self._renderer, page, run, view)
                yield from listing.files(cases, _with_outputs(cases, results, run, outputs))

    def _of_kit(self, language: str, pages: range, statements: list[Markup]) -> Iterator[SiteFile]:
        """`pages` are the places of some whole pages of cases, whose statements these are."""
        version = self._version
        for stretch in addresses.page_stretches(pages.stop, pages.start):
            page = self._page(version, stretch, language)
            view = cases_page(page, self._library, version, stretch, self._newer)
            own = statements[stretch.start - pages.start : stretch.stop - pages.start]
            cases = self._cases(page, version, stretch, own)
            yield from _Listing(self._renderer, page, version, view).files(cases, cases)

    def _cases(self, page: Page, target: Version | Run, stretch: range, statements: list[Markup]) -> list[CaseView]:
        cases = zip(self._kit.ordered_cases[stretch.start : stretch.stop], statements, strict=True)
        return [case_view(page, self._library, target, case, statement) for case, statement in cases]

    def _page(self, target: Version | Run, stretch: range, language: str) -> Page:
        url = addresses.cases_page(target.subject, addresses.page_number(stretch.start))
        return Page(url, self._renderer.theme.language(language), target.languages)


def _with_outputs(
    cases: Iterable[CaseView], results: Sequence[CaseResults], run: Run, outputs: Outputs
) -> Iterator[CaseView]:
    names = {counts.id: run.name_of(counts.id) for counts in run.configurations}
    for case, found in zip(cases, results, strict=True):
        columns = [Column(name, outputs.of(found, configuration)) for configuration, name in names.items()]
        yield structs.replace(case, columns=columns)


def _span_bytes(anchor: str) -> int:
    return len(f'<span id="{anchor}"></span>'.encode())


def _first_of(anchors: list[str], most_bytes: int) -> list[str]:
    return anchors[: bisect_right(list(accumulate(map(_span_bytes, anchors))), most_bytes)]


class _Listing:
    """One page of cases. If it would be too heavy, each heavy case gets pages of its own beside it."""

    def __init__(self, renderer: Renderer, page: Page, target: Version | Run, view: CasesPage) -> None:
        self._renderer = renderer
        self._page = page
        self._target = target
        self._view = view
        self._template = "receipt_cases.html" if isinstance(target, Run) else "kit_cases.html"

    def files(self, cases: list[CaseView], with_outputs: Iterable[CaseView]) -> Iterator[SiteFile]:
        """`with_outputs` are the same cases, made one by one, so that only the markup of them all is in memory."""
        drawn = self._draw(with_outputs)
        matrix, room = self._view.matrix, self._room(cases)
        if sum(map(len, drawn)) <= room:
            whole = self._listing(drawn)
            if len(whole.data) <= room:
                yield whole
                return
        marked = matrix.anchors() if matrix else set()
        anchor_bytes = sum(_span_bytes(anchor) for markup in drawn for anchor in _ATTEMPT_ANCHOR.findall(markup))
        spare = anchor_bytes if anchor_bytes <= _LISTED_ANCHOR_BYTES else _KEPT_BYTES
        listed = []
        first = (self._view.number - 1) * addresses.CASES_PER_PAGE + 1
        for number, case in enumerate(cases, first):
            markup = drawn.pop(0)  # to let go of each as its pages are made
            if len(data := visible(markup)) > _HEAVY_CASE_BYTES:
                yield from self._own_pages(case, number, data)
                (markup,) = self._draw([self._stand_in(case, number, markup, marked, spare)])
            listed.append(markup)
        yield self._listing(listed)

    def _room(self, cases: Sequence[CaseView]) -> int:
        """A case's own page is permanent, and may have been released with more marks and labels. So those weigh too."""
        run, matrix = self._target, self._view.matrix
        if not isinstance(run, Run):
            return _HEAVY_PAGE_BYTES
        names = sum(_OUTPUT_LABEL_BYTES + 2 * len(counts.id) for counts in run.configurations)
        labels = sum(names + len(case.anchor) * len(run.configurations) for case in cases)
        unmarked = len(cases) - (matrix.case_count if matrix else 0) if self._view.pager else 0
        marks = unmarked * len(run.configurations) * min(run.repetitions, _MOST_MARKS)
        return _HEAVY_PAGE_BYTES - labels - _MARK_BYTES * marks

    def _draw(self, cases: Iterable[CaseView]) -> list[Markup]:
        return self._renderer.fragments("parts/cases.html", "case", self._page.t.code, cases)

    def _listing(self, cases: list[Markup]) -> SiteFile:
        return self._renderer.page(self._template, self._page, structs.replace(self._view, cases=cases))

    def _stand_in(self, case: CaseView, number: int, markup: Markup, marked: Collection[str], spare: int) -> CaseView:
        """It keeps the anchors that marks lead to, and `spare` bytes of others. A script leads on from any."""
        anchors = _ATTEMPT_ANCHOR.findall(markup)
        kept = len(_first_of(anchors, spare))
        words = self._page.t("output.own_page" if isinstance(self._target, Run) else "case.own_page")
        return structs.replace(
            case,
            statement=case.statement if len(visible(case.statement)) <= _KEPT_BYTES else Markup(),
            own_page=Link(words, f"{self._href(number, 1)}#{case.anchor}"),
            kept_anchors=[anchor for place, anchor in enumerate(anchors) if place < kept or anchor in marked],
        )

    def _own_pages(self, case: CaseView, number: int, data: bytes) -> Iterator[SiteFile]:
        """They lie beside the page that lists the case, so their links are the same. `number` counts from one."""
        target, t = self._target, self._page.t
        cut = list(sheets(data, _SHEET_BYTES)) if len(data) > _SHEET_BYTES else [data]
        later = [anchor for markup in cut[1:] for anchor in _ATTEMPT_ANCHOR.findall(markup.decode())]
        first = set(_ATTEMPT_ANCHOR.findall(cut[0].decode())) if later else set()  # an output that is cut is on both
        kept = _first_of([anchor for anchor in dict.fromkeys(later) if anchor not in first], _LATER_ANCHOR_BYTES)
        version = version_of(target)
        name = t("output.single" if isinstance(target, Run) else "case.single", first=number, of=version.case_count)
        for sheet, markup in enumerate(cut, 1):
            heading = t("case.sheet", name=name, count=sheet, of=len(cut)) if len(cut) > 1 else name
            page = Page(
                addresses.single_case_page(target.subject, number, sheet), t, target.languages if sheet == 1 else ()
            )
            view = structs.replace(
                self._view,
                title=f"{heading} · {name_of(page, target)}",
                heading=heading,
                explorer=None,
                pager=None,
                matrix=None,
                cases=[Markup(markup.decode())],
                back=f"index.html#{case.anchor}",
                earlier=self._href(number, sheet - 1) if sheet > 1 else "",
                later=self._href(number, sheet + 1) if sheet < len(cut) else "",
                later_anchors=kept if sheet == 1 else (),
            )
            yield self._renderer.page(self._template, page, view)

    def _href(self, number: int, sheet: int) -> str:
        return addresses.single_case_page(self._target.subject, number, sheet).rpartition("/")[2]
