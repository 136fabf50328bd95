"""The pages of cases, which need a kit or a part of a receipt in memory, and the lists and index that lead to them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from generator.evidence.kits.kit import Kit
from generator.evidence.receipts.parts import Part
from generator.library import addresses
from generator.library.facts.cases import CaseLists
from generator.library.facts.matrix import matrix_rows
from generator.library.library import Library, Run, Version, version_of
from generator.pages.site import case_indexes
from generator.pages.site.heavy_cases import CASE_BYTES, CaseListing, DrawnStatement, statement_file
from generator.pages.site.renderer import Renderer, SiteFile
from generator.pages.views.cases.case_page import CaseView, Column, case_view, cases_page, explorer_view
from generator.pages.views.cases.links import case_anchor
from generator.pages.views.cases.lists import case_lists_page
from generator.pages.views.cases.matrix import Matrices
from generator.pages.views.cases.outputs import Outputs
from generator.pages.views.cases.statements import (
    Statement,
    abridged_statement,
    searched_text,
    statement_texts,
    statement_view,
)
from generator.pages.views.common import Link, html_bytes
from generator.pages.views.page import Page
from generator.project import workers

_CASES_IN_A_JOB = 10 * addresses.CASES_PER_PAGE
_MOST_WITH_MATRICES = 50_000  # attempts; in a larger run, a matrix on each page would be a tenth of the site


class CasePages:
    """Renders the cases of one kit version, and then those of its runs. It returns the files, and writes nothing."""

    def __init__(self, renderer: Renderer, library: Library, version: Version, kit: Kit) -> None:
        self._renderer = renderer
        self._library = library
        self._version = version
        self._kit = kit
        self._statements: dict[str, list[DrawnStatement]] = {language: [] for language in version.languages}

    def draw_kit(
        self, keep: Callable[[list[SiteFile]], None] | None, keep_words: Callable[[list[bytes]], None] | None = None
    ) -> None:
        """Render each case's input and expected answer, and store them for the pages of this kit version's runs.

        If given, `keep` receives the kit version's own pages of cases, and `keep_words` the lines of its search index.
        """
        count, languages = self._version.case_count, self._version.languages
        stretches = [range(start, min(start + _CASES_IN_A_JOB, count)) for start in range(0, count, _CASES_IN_A_JOB)]
        jobs = [(language, stretch) for language in languages for stretch in stretches]

        def draw(job: tuple[str, range]) -> tuple[str, list[DrawnStatement], list[SiteFile], list[bytes]]:
            language, stretch = job
            t = self._renderer.theme.language(language)
            views = [statement_view(self._kit, self._kit.ordered_cases[index], t) for index in stretch]
            statements, words = self._draw_statements(language, stretch, views), []
            if keep_words and language == languages[0]:
                words = case_indexes.word_lines(self._version, stretch.start, map(searched_text, views))
            return language, statements, list(self._of_kit(language, stretch, statements)) if keep else [], words

        def collect(drawn: tuple[str, list[DrawnStatement], list[SiteFile], list[bytes]]) -> None:
            language, statements, files, words = drawn
            self._statements[language] += statements
            if keep:
                keep(files)
            if keep_words and words:
                keep_words(words)

        case_bytes = len(self._kit.files["fixture.jsonl"]) // count
        workers.for_sizes([case_bytes * len(stretch) for _, stretch in jobs])(draw, jobs, collect)

    def of_part(self, run: Run, part: Part) -> Iterator[SiteFile]:
        attempts = sum(counts.attempts for counts in run.configurations)
        has_source = any(result.attempt.source_pass is not None for result in part.attempts)
        names = {counts.id: run.name_of(counts.id) for counts in run.configurations}
        for language in run.languages:
            t = self._renderer.theme.language(language)
            outputs, matrices = Outputs(self._kit, run, t), Matrices(run, t)
            explorer = explorer_view(self._page(run, range(1), language), run, has_source)
            for stretch in addresses.page_stretches(part.start + len(part.cases), part.start):
                page = self._page(run, stretch, language)
                results = part.cases[stretch.start - part.start : stretch.stop - part.start]
                view = cases_page(page, self._library, run, stretch, explorer)
                if stretch.start == 0 or attempts <= _MOST_WITH_MATRICES:
                    view.matrix = matrices.of(matrix_rows(results, run.grid), len(results))
                statements = self._statements[language][stretch.start : stretch.stop]
                cases = self._cases(page, run, stretch, statements)
                for case, found in zip(cases, results, strict=True):
                    case.columns = [Column(name, outputs.of(found, entry)) for entry, name in names.items()]
                yield from CaseListing(self._renderer, page, run, view).files(cases, statements)

    def _draw_statements(self, language: str, stretch: range, whole: list[Statement]) -> list[DrawnStatement]:
        views, measures = [], []
        for index, view in zip(stretch, whole, strict=True):
            texts, whole_text = statement_texts(view), ""
            if (size := html_bytes(texts)) > CASE_BYTES:
                whole_text = "\n\n".join(filter(None, texts))
                view = abridged_statement(view, statement_file(index + 1))
                size = html_bytes(statement_texts(view))
            views.append(view)
            measures.append((size, whole_text))
        drawn = self._renderer.fragments("parts/statements.html", "statement", language, views)
        return [DrawnStatement(html, *measure) for html, measure in zip(drawn, measures, strict=True)]

    def _of_kit(self, language: str, places: range, statements: list[DrawnStatement]) -> Iterator[SiteFile]:
        """Render a kit version's pages for the cases at the positions `places`, which must cover whole pages.

        `statements` has the rendered input and expected answer of each of those cases.
        """
        version = self._version
        explorer = explorer_view(self._page(version, places, language), version)
        for stretch in addresses.page_stretches(places.stop, places.start):
            page = self._page(version, stretch, language)
            view = cases_page(page, self._library, version, stretch, explorer)
            own = statements[stretch.start - places.start : stretch.stop - places.start]
            cases = self._cases(page, version, stretch, own)
            yield from CaseListing(self._renderer, page, version, view).files(cases, own)

    def _cases(
        self, page: Page, target: Version | Run, stretch: range, statements: Sequence[DrawnStatement]
    ) -> list[CaseView]:
        cases = zip(self._kit.ordered_cases[stretch.start : stretch.stop], statements, strict=True)
        return [case_view(page, self._library, target, case, statement.html) for case, statement in cases]

    def _page(self, target: Version | Run, stretch: range, language: str) -> Page:
        url = addresses.cases_page(target.subject, addresses.page_number(stretch.start))
        return Page(url, self._renderer.theme.language(language), target.languages)


def case_list_files(
    renderer: Renderer, library: Library, target: Version | Run, lists: CaseLists
) -> Iterator[SiteFile]:
    version = version_of(target)
    link_to = cache(partial(_link_to, version))
    for number in range(1, len(lists.pages) + 1):
        for page in renderer.in_languages(addresses.lists_page(target.subject, number), target.languages, listed=False):
            yield renderer.page("case_lists.html", page, case_lists_page(page, library, target, lists, number, link_to))
    yield from case_indexes.index_files(target, list(map(renderer.theme.language, target.languages)))


def _link_to(version: Version, case_id: str) -> Link:
    anchor = case_anchor(case_id)
    return Link(case_id, f"../../cases/{version.case_pages[anchor.removeprefix('case-')]}/index.html#{anchor}")
