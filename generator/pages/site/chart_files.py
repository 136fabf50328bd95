"""The SVG files of the charts of runs, kit versions and models."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from generator.library import addresses
from generator.library.histories import kit_rankings
from generator.library.library import Library, Run, Version
from generator.library.ranking import Entry, Ranking, chart_names, rank_run
from generator.pages.charts.shapes import Sheet
from generator.pages.site.renderer import Renderer, SiteFile
from generator.pages.views.ranking.plots import history_view
from generator.pages.views.ranking.sheets import (
    SheetPage,
    classes_sheet,
    cost_sheet,
    empty_sheet,
    plot_sheet,
    ranking_sheet,
)

_SHEETS = {"ranking": ranking_sheet, "cost": cost_sheet, "classes": classes_sheet}


def chart_files(renderer: Renderer, library: Library) -> Iterator[SiteFile]:
    """The charts of every kit version and run, except demos."""
    for ranking in (ranking for versions in library.kits.values() for ranking in kit_rankings(versions)):
        if runs := [run for run in ranking.version.runs if not run.is_demo]:
            yield from _files(renderer, ranking.version, ranking)
        for run in runs:
            yield from _files(renderer, run, rank_run(run))


def history_files(
    renderer: Renderer, url: str, language: str, title: str, version: Version, results: Sequence[Entry]
) -> Iterator[SiteFile]:
    """The chart of one model's results over time. `url` is the URL of the English file."""
    page = SheetPage(url, renderer.theme.language(language), renderer.settings)
    plot = history_view(page, title, results)
    sheet = plot_sheet(page, version, plot) if plot else empty_sheet(page, version, is_unordered=len(results) > 1)
    return _light_and_dark(renderer, page, sheet)


def _files(renderer: Renderer, source: Run | Version, ranking: Ranking) -> Iterator[SiteFile]:
    """The charts of one ranking. Other sites may embed them, so if the results are gone, a placeholder says so."""
    possible = [name for name in addresses.CHARTS if ranking.run or name != "cost"]
    for language in source.languages:
        for name in chart_names(ranking) or possible:
            page = SheetPage(
                addresses.chart(source.subject, name), renderer.theme.language(language), renderer.settings
            )
            sheet = _SHEETS[name](page, ranking) if ranking.entries else empty_sheet(page, source)
            yield from _light_and_dark(renderer, page, sheet)


def _light_and_dark(renderer: Renderer, page: SheetPage, sheet: Sheet) -> Iterator[SiteFile]:
    """Render a chart as a light file and a dark one, so that the page that shows it can choose."""
    yield renderer.file("chart.svg", page.url, sheet, page.t.code)
    yield renderer.file("chart.svg", addresses.in_the_dark(page.url), replace(sheet, is_dark=True), page.t.code)
