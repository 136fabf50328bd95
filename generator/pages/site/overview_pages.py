"""The pages that span all kits: the home page, the models, the runs, and the page for a wrong address."""

from collections.abc import Iterator, Sequence
from itertools import chain, product

from generator.evidence.problems import Problem, Refused
from generator.library import addresses
from generator.library.histories import History, histories_by_model, latest_results, spellings_of
from generator.library.library import Library
from generator.library.ranking import overall_of
from generator.pages.site.chart_files import history_files
from generator.pages.site.renderer import Renderer, SiteFile
from generator.pages.theme import Theme
from generator.pages.views.common import ITEMS_ON_A_PAGE, MOST_ROWS, Link, PageView
from generator.pages.views.guide import MovedPage
from generator.pages.views.kit.retests import long_moves, moves_page, moves_url
from generator.pages.views.overview import model_page as model_views
from generator.pages.views.overview.home import guides_page, home_page, kits_page, listed_guides
from generator.pages.views.overview.model_table import RESULTS_ON_A_PAGE, lines_of, models_page
from generator.pages.views.overview.run_list import MOST_LISTED, newest_first, runs_page
from generator.pages.views.overview.site_files import message_view
from generator.project.layout import DEFAULT_LANGUAGE, Project
from generator.project.models import model_slug
from generator.project.settings import Settings, read_settings

_NOT_FOUND = "404.html"


def overview_pages(renderer: Renderer, library: Library) -> Iterator[SiteFile]:
    languages, histories, latest = library.languages, histories_by_model(library), latest_results(library)
    overall = overall_of(library, latest)
    for page in renderer.in_languages(addresses.HOME, languages):
        yield renderer.page("home.html", page, home_page(page, library, renderer.settings, latest, overall))
    for page, runs in renderer.in_pages(addresses.RUNS, languages, newest_first(library), MOST_ROWS):
        yield renderer.page("runs.html", page, runs_page(page, runs))
    yield from _lists_beyond_home(renderer, library)
    lines = lines_of(histories, latest, overall)
    for page, shown in renderer.in_pages(addresses.MODELS, languages, lines, RESULTS_ON_A_PAGE, lambda row: row.weight):
        yield renderer.page("models.html", page, models_page(page, shown, overall))
    places = model_views.places_in(latest.values())
    for own in histories.values():
        yield from _model_pages(renderer, languages, own, places)
        for history in own:
            yield from _history_charts(renderer, languages, history)
            yield from _moves_pages(renderer, history)
    yield _message(renderer, renderer.settings.base_url and renderer.settings.base_url + addresses.HOME, [])
    yield from _vacant_pages(renderer, library)
    yield from _vacant_charts(renderer, library, {model_views.chart_url(one) for one in chain(*histories.values())})


def _lists_beyond_home(renderer: Renderer, library: Library) -> Iterator[SiteFile]:
    if len(library.kits) > MOST_LISTED:
        for page, kits in renderer.in_pages(addresses.KITS, library.languages, library.kits, ITEMS_ON_A_PAGE):
            yield renderer.page("long_list.html", page, kits_page(page, library, kits))
    if len(guides := listed_guides(library)) > MOST_LISTED:
        for page, shown in renderer.in_pages(addresses.GUIDES, library.languages, guides, ITEMS_ON_A_PAGE):
            yield renderer.page("long_list.html", page, guides_page(page, shown))


def _vacant_pages(renderer: Renderer, library: Library) -> Iterator[SiteFile]:
    """A placeholder for each model that had a page in some release, but whose runs were all removed."""
    recorded = library.publication.ledger.recorded_model_pages()
    for name in sorted(recorded - set(map(model_slug, library.model_ids))):
        for page in renderer.in_languages(addresses.model_page_at(name), library.languages, listed=False):
            yield renderer.page("vacant.html", page, PageView(page.t("model.gone"), page.t("model.why_gone")))


def _vacant_charts(renderer: Renderer, library: Library, drawn: set[str]) -> Iterator[SiteFile]:
    """Render placeholders for the charts of a model over time that may be gone because a run was removed.

    Other sites may embed those charts. A removed run does not name its models, so every model gets a placeholder for
    that kit version, unless the chart's URL is in `drawn`.
    """
    recorded = sorted(library.publication.ledger.recorded_model_pages())
    for version in library.versions.values():
        runs = [run for run in version.runs if not run.is_demo]
        if len(runs) > 1 and any(run.standing.status == "removed" for run in runs):
            urls = [addresses.history_chart_at(name, version.subject) for name in recorded]
            for url, language in product(urls, library.languages):
                if url not in drawn:
                    yield from history_files(renderer, url, language, "", version, [])


def _model_pages(
    renderer: Renderer, languages: list[str], histories: Sequence[History], places: model_views.Places
) -> Iterator[SiteFile]:
    model = histories[0].model
    url, most = addresses.model_page(model.id), model_views.KILOBYTES_ON_A_PAGE
    for page, shown in renderer.in_pages(url, languages, histories, most, model_views.kilobytes):
        yield renderer.page("model.html", page, model_views.model_page(page, histories, shown, places))
    # A spelling had a page of its own until site.yaml merged it.
    for spelling in spellings_of(histories):
        if spelling != model.id:
            for page in renderer.in_languages(addresses.model_page(spelling), languages, listed=False):
                view = MovedPage(page.t("model.merged"), "", Link(model.name, page.link(url)))
                yield renderer.page("moved.html", page, view)


def _history_charts(renderer: Renderer, languages: list[str], history: History) -> Iterator[SiteFile]:
    if url := model_views.chart_url(history):
        for language in languages:
            title = model_views.chart_title(history, renderer.theme.language(language))
            yield from history_files(renderer, url, language, title, history.version, model_views.charted(history))


def _moves_pages(renderer: Renderer, history: History) -> Iterator[SiteFile]:
    for step in history.steps:
        for direction, moves in long_moves(step).items():
            url = moves_url(step, direction)
            for page, shown in renderer.in_pages(url, history.version.languages, moves, ITEMS_ON_A_PAGE):
                yield renderer.page("long_list.html", page, moves_page(page, step, direction, shown))


def preview_message(project: Project, problems: Sequence[Problem]) -> bytes:
    """Render the preview server's error page: a list of `problems` or, if there are none, "page not found".

    It falls back on the built-in theme, since the problem may be in the project's own.
    """
    try:
        renderer = Renderer(Theme(project), read_settings(project), preview=True, has_guides=False)
        return _message(renderer, "/", problems).data
    except (Refused, OSError):
        settings = Settings(title=project.root.resolve().name)
        renderer = Renderer(Theme(), settings, preview=True, has_guides=False)
        return _message(renderer, "/", problems).data


def _message(renderer: Renderer, home: str, problems: Sequence[Problem]) -> SiteFile:
    t, kind = renderer.theme.language(DEFAULT_LANGUAGE), "broken" if problems else "missing"
    view = message_view(renderer.theme, t(f"{kind}.title"), t(f"{kind}.text"), home, problems)
    return renderer.file(_NOT_FOUND, _NOT_FOUND, view)
