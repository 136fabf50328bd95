"""Charts as SVG files. They are shown away from their page, so each states its own source and caveats."""

from collections.abc import Sequence

from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.library import Run, Version
from generator.library.ranking import Ranking
from generator.pages.charts.shapes import SHEET_WIDTH, Drawing, Sheet, paragraphs, stack
from generator.pages.views.notices import status_tags
from generator.pages.views.page import Page
from generator.pages.views.ranking.classes import classes_drawings, classes_view
from generator.pages.views.ranking.entries import comparability_remarks
from generator.pages.views.ranking.plots import Plot, cost_view, key_drawing
from generator.pages.views.ranking.table import ranking_drawing, ranking_view
from generator.project.settings import Settings


class SheetPage(Page):
    """The address of a chart's file. The file may be copied anywhere, so its links are full URLs if they can be."""

    def __init__(self, url: str, t: Language, settings: Settings) -> None:
        super().__init__(url, t)
        self.settings = settings

    def file(self, url: str) -> str:
        return addresses.absolute(self.settings.base_url, url) if self.settings.base_url else super().file(url)


def ranking_sheet(page: SheetPage, ranking: Ranking) -> Sheet:
    t, table = page.t, ranking_view(page, ranking, in_brief=True)
    sentences = [row.result.sentence for row in table.ranked + table.apart]
    drawings, source = [ranking_drawing(table, t, SHEET_WIDTH)], ranking.source
    key = [t(f"ranking.file.key.{item.style}") for item in table.key if item.style in ("open", "interval")]
    return _sheet(page, source, table.measure, table.claim, drawings, key + table.remarks, sentences)


def classes_sheet(page: SheetPage, ranking: Ranking) -> Sheet:
    t, grid = page.t, classes_view(page, ranking)
    sentences = [row.result.sentence for row in grid.blocks[0].rows]
    remarks = [grid.more, *comparability_remarks(ranking.entries, t)]
    title, source = t("ranking.classes.title"), ranking.source
    return _sheet(page, source, title, grid.intro, classes_drawings(grid, SHEET_WIDTH), remarks, sentences)


def cost_sheet(page: SheetPage, ranking: Ranking) -> Sheet:
    plot = cost_view(page, ranking)
    assert plot, "only a ranking that has costs is asked for this chart"
    return plot_sheet(page, ranking.source, plot)


def plot_sheet(page: SheetPage, source: Run | Version, plot: Plot) -> Sheet:
    drawings, sentences = (
        [plot.drawn(SHEET_WIDTH), key_drawing(plot, SHEET_WIDTH)],
        [point.title for point in plot.points],
    )
    return _sheet(page, source, plot.title, "", drawings, plot.remarks, sentences)


def empty_sheet(page: SheetPage, source: Run | Version, *, is_unordered: bool = False) -> Sheet:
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
