"""A run's own page, and the pages of what it has no room for."""

from collections.abc import Iterator

from generator.library import addresses
from generator.library.facts.run import RunFacts
from generator.library.library import Library, Run
from generator.library.ranking import as_listed
from generator.pages.site.renderer import Renderer, SiteFile
from generator.pages.views.common import MOST_ROWS
from generator.pages.views.long_lists import LISTED_BYTES
from generator.pages.views.receipt import overflow, wrong_lists
from generator.pages.views.receipt.page import receipt_page
from generator.pages.views.receipt.provenance import configuration_cards
from generator.pages.views.receipt.sharing import citables


def run_pages(renderer: Renderer, library: Library, run: Run, facts: RunFacts) -> Iterator[SiteFile]:
    is_crowded = has_ranking = False
    for page in renderer.in_languages(addresses.page(run.subject), run.languages):
        view = receipt_page(page, library, run, facts, renderer.settings)
        is_crowded, has_ranking = is_crowded or not view.layout.has_details, bool(view.ranking)
        yield renderer.page("receipt.html", page, view)
    if is_crowded:
        yield from _configuration_pages(renderer, as_listed(run))
    if is_crowded and has_ranking:
        for page in renderer.in_languages(addresses.rest_page(run.subject, "comparisons"), run.languages):
            yield renderer.page("run_comparisons.html", page, overflow.comparisons_page(page, run))
    for name in wrong_lists.needed(facts):
        yield from _wrong_list_pages(renderer, run, facts, name)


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
