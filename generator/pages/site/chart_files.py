"""The SVG files of charts. They are shown away from their pages, so each states its own source and caveats."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.histories import kit_rankings
from generator.library.library import Library, Run, Version
from generator.library.ranking import Entry, Ranking, chart_names, rank_run
from generator.pages.charts.shapes import SHEET_WIDTH, Drawing, Sheet, paragraphs, stack
from generator.pages.site.renderer import Renderer, SiteFile
from generator.pages.views.notices import status_tags
from generator.pages.views.page import Page
from generator.pages.views.ranking.classes import classes_drawings, classes_view
from generator.pages.views.ranking.entries import comparability_remarks
from generator.pages.views.ranking.plots import Plot, cost_view, history_view, key_drawing
from generator.pages.views.ranking.section import ranking_drawing, ranking_view
from generator.project.settings import Settings


class SheetPage(Page):
    """Makes the links in a chart's SVG file. The file may be copied anywhere, so they are full URLs if possible."""

    def __init__(self, url: str, t: Language, settings: Settings) -> None:
        super().__init__(url, t)
        self.settings = settings

    def file(self, url: str) -> str:
        return addresses.absolute(self.settings.base_url, url) if self.settings.base_url else super().file(url)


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
    sheet = _plot_sheet(page, version, plot) if plot else _empty_sheet(page, version, is_unordered=len(results) > 1)
    return _light_and_dark(renderer, page, sheet)


def _files(renderer: Renderer, source: Run | Version, ranking: Ranking) -> Iterator[SiteFile]:
    """Render a ranking's charts as SVG files. If its results are gone, write placeholders: other sites embed them."""
    sheets = {"ranking": _ranking_sheet, "cost": _cost_sheet, "classes": _classes_sheet}
    possible = [name for name in addresses.CHARTS if ranking.run or name != "cost"]
    for language in source.languages:
        for name in chart_names(ranking) or possible:
            page = SheetPage(
                addresses.chart(source.subject, name), renderer.theme.language(language), renderer.settings
            )
            sheet = sheets[name](page, ranking) if ranking.entries else _empty_sheet(page, source)
            yield from _light_and_dark(renderer, page, sheet)


def _light_and_dark(renderer: Renderer, page: SheetPage, sheet: Sheet) -> Iterator[SiteFile]:
    """Render a chart as a light file and a dark one, so that the page that shows it can choose."""
    yield renderer.file("chart.svg", page.url, sheet, page.t.code)
    yield renderer.file("chart.svg", addresses.in_the_dark(page.url), replace(sheet, is_dark=True), page.t.code)


def _ranking_sheet(page: SheetPage, ranking: Ranking) -> Sheet:
    t, table = page.t, ranking_view(page, ranking, in_brief=True)
    sentences = [row.result.sentence for row in table.ranked + table.apart]
    drawings, source = [ranking_drawing(table, t, SHEET_WIDTH)], ranking.source
    key = [t(f"ranking.file.key.{item.style}") for item in table.key if item.style in ("open", "interval")]
    return _sheet(page, source, table.measure, table.claim, drawings, key + table.remarks, sentences)


def _classes_sheet(page: SheetPage, ranking: Ranking) -> Sheet:
    t, grid = page.t, classes_view(page, ranking)
    sentences = [row.result.sentence for row in grid.blocks[0].rows]
    remarks = [grid.more, *comparability_remarks(ranking.entries, t)]
    title, source = t("ranking.classes.title"), ranking.source
    return _sheet(page, source, title, grid.intro, classes_drawings(grid, SHEET_WIDTH), remarks, sentences)


def _cost_sheet(page: SheetPage, ranking: Ranking) -> Sheet:
    plot = cost_view(page, ranking)
    assert plot, "only a ranking that has costs is asked for this chart"
    return _plot_sheet(page, ranking.source, plot)


def _plot_sheet(page: SheetPage, source: Run | Version, plot: Plot) -> Sheet:
    drawings, sentences = (
        [plot.drawn(SHEET_WIDTH), key_drawing(plot, SHEET_WIDTH)],
        [point.title for point in plot.points],
    )
    return _sheet(page, source, plot.title, "", drawings, plot.remarks, sentences)


def _empty_sheet(page: SheetPage, source: Run | Version, *, is_unordered: bool = False) -> Sheet:
    """The placeholder for a chart whose results are gone, or are in no known order."""
    why = page.t("retest.unordered" if is_unordered else "ranking.file.why_gone")
    return _sheet(page, source, page.t("ranking.file.gone"), why, [], [], [])


def _sheet(
    page: SheetPage,
    source: Run | Version,
    subject: str,
    lede: str,
    drawings: list[Drawing],
    remarks: Sequence[str],
    sentences: Sequence[str],
) -> Sheet:
    t, version = page.t, source.version if isinstance(source, Run) else source
    title = t("ranking.file.title", kit=version.title(t.code), version=version.version, chart=subject)
    status = t("list_separator").join(status_tags(source, t))
    head = paragraphs((title, "title"), (status and t("ranking.file.status", status=status), "note"), (lede, "name"))
    if isinstance(source, Run) and drawings:
        remarks = [*remarks, run_text.mode_caveat(source, t)]
    foot = paragraphs(*((remark, "small") for remark in remarks))
    return stack(title, "\n".join([lede, *sentences]), [head, *drawings, foot, _source(page, source)])


def _source(page: SheetPage, source: Run | Version) -> Drawing:
    t, names = page.t, [page.settings.title, source.subject.ref]
    if isinstance(source, Run):
        names += [t("run.named", run=source.run_id), t(f"mode.{source.mode}.name")]
        names += [t.date(source.date)] if source.date else []
        names += [t("release.named", number=source.release.label)] if source.release else []
        href = page.to(source)
    else:
        href = page.link(addresses.page(source.subject.kit), source.languages)
    address = href if page.settings.base_url else ""
    return paragraphs((t("ranking.file.source", source=" · ".join(names)), "small"), (address, "small"), href=href)
