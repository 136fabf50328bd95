"""A run's own page within its weight, and the pages of what it has no room for."""

from collections.abc import Iterator

from generator.evidence import limits
from generator.library import addresses
from generator.library.facts.run import RunFacts
from generator.library.library import Library, Run
from generator.library.ranking import as_listed
from generator.pages.site.renderer import Renderer, SiteFile
from generator.pages.views.common import MOST_ROWS
from generator.pages.views.long_lists import LISTED_BYTES
from generator.pages.views.page import Page
from generator.pages.views.receipt import overflow, wrong_lists
from generator.pages.views.receipt.page import ReceiptPage, receipt_page
from generator.pages.views.receipt.provenance import configuration_cards
from generator.pages.views.receipt.sharing import citables

_LIGHT_BYTES = 100_000  # of a small run's page with all that it loads
_SMALL_ATTEMPTS = 180
_SMALL_CONFIGURATIONS = 12
_BADGE_BYTES = 900
_MATRIX_ROWS = (20, 10, 5)  # tried before each further section is moved


def run_pages(renderer: Renderer, library: Library, run: Run, facts: RunFacts) -> Iterator[SiteFile]:
    views = []
    for page in renderer.in_languages(addresses.page(run.subject), run.languages):
        view, file = _fitted(renderer, page, run, receipt_page(page, library, run, facts, renderer.settings))
        views.append(view)
        yield file
    if any(view.configurations_page for view in views):
        yield from _configuration_pages(renderer, as_listed(run))
    if any(map(overflow.has_moved_comparisons, views)):
        for page in renderer.in_languages(addresses.rest_page(run.subject, "comparisons"), run.languages):
            yield renderer.page("run_comparisons.html", page, overflow.comparisons_page(page, run))
    for name in wrong_lists.needed(facts):
        yield from _wrong_list_pages(renderer, run, facts, name)


def _fitted(renderer: Renderer, page: Page, run: Run, whole: ReceiptPage) -> tuple[ReceiptPage, SiteFile]:
    """The fullest view that is light enough. Nothing is given up for a weight that cannot be reached."""
    attempts = sum(counts.attempts for counts in run.configurations)
    is_small = attempts <= _SMALL_ATTEMPTS and len(run.configurations) <= _SMALL_CONFIGURATIONS
    fullest = None
    for view in overflow.lighter_views(page, run, whole, _MATRIX_ROWS if is_small else ()):
        file = renderer.page("receipt.html", page, view)
        if len(file.data) <= limits.PAGE_BYTES:
            if not is_small or _loaded_bytes(renderer, view, file) <= _LIGHT_BYTES:
                return view, file
            fullest = fullest or (view, file)
    return fullest or (view, file)


def _loaded_bytes(renderer: Renderer, view: ReceiptPage, file: SiteFile) -> int:
    return len(file.data) + renderer.asset_bytes(file) + _BADGE_BYTES * len(view.sharing.citables)


def _configuration_pages(renderer: Renderer, run: Run) -> Iterator[SiteFile]:
    assert run.facts, "a closed run has no such page"
    url, count = addresses.rest_page(run.subject, "configurations"), len(run.configurations)
    for page, places in renderer.in_pages(url, run.languages, range(count), MOST_ROWS):
        shown = slice(places[0], places[-1] + 1 if page.number < page.last else None)
        cards, citable = configuration_cards(run.facts, page.t)[shown], citables(page, run, renderer.settings)[shown]
        yield renderer.page("run_configurations.html", page, overflow.configurations_page(page, run, cards, citable))


def _wrong_list_pages(renderer: Renderer, run: Run, facts: RunFacts, name: str) -> Iterator[SiteFile]:
    url = addresses.rest_page(run.subject, name)
    for language in run.languages:
        lines = wrong_lists.lines(run, facts, name, renderer.theme.language(language))
        for page, shown in renderer.in_pages(url, [language], lines, LISTED_BYTES, wrong_lists.weight):
            yield renderer.page("long_list.html", page, wrong_lists.list_page(page, run, name, shown))
