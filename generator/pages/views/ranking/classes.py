"""The grid of each model's results on each class of cases."""

from fractions import Fraction

from msgspec import Struct

from generator.figures.figure import ACCEPTANCE
from generator.library.facts.cases import ListName
from generator.library.ranking import Entry, Ranking
from generator.pages.charts.rows import Cell, Grid, draw_grid
from generator.pages.charts.shapes import Drawing
from generator.pages.views.cases.links import CaseFilter, to_filtered, to_list
from generator.pages.views.common import MOST_ROWS, Link, even_blocks
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import ResultView, Track, measure_text, result_views, shown_entries, to_all
from generator.pages.views.tables import anchor_of

_MOST_CELLS = 400
_MOST_COLUMNS = 7  # of one block, so that it fits a page of paper
_SHADES = 5


class ClassCell(Struct):
    shade: int  # from 1 to 5 as the result gets better; 0 if every answer is open
    track: Track
    value: str
    count: str
    open: str
    href: str
    anchor: str


class ClassRow(Struct):
    result: ResultView
    cells: list[ClassCell]


class ClassBlock(Struct):
    classes: list[Link]
    rows: list[ClassRow]


class ClassGrid(Struct):
    intro: str
    blocks: list[ClassBlock]
    more: str
    rest: Link | None
    has_anchors: bool  # whether the cells carry the anchors of all the run's figures by class


def classes_view(page: Page, ranking: Ranking, *, with_anchors: bool = False) -> ClassGrid:
    """Return the grid of each model's result on each class of cases. The ranking must not be empty.

    If not all classes fit, the grid shows the hardest ones, and its cells get no HTML anchors.
    """
    t, (ranked, apart) = page.t, shown_entries(ranking)
    entries, more = ranked + apart, ""
    names, most = list(entries[0].summary.classes), min(max(_MOST_CELLS // len(entries), _MOST_COLUMNS), MOST_ROWS)
    if len(names) > most:
        more = t("ranking.classes.hardest", shown=most, of=len(names))
        names = sorted(names, key=lambda name: _mean_merit(entries, name))[:most]
    is_whole = not more and len(entries) == len(ranking.entries)
    has_anchors = with_anchors and is_whole and all(map(_has_citable_figures, entries))
    results, blocks = result_views(page, ranking, entries), []
    for columns in (names[block] for block in even_blocks(len(names), _MOST_COLUMNS)):
        rows = [
            ClassRow(result, [class_cell(page, entry, name, has_anchors) for name in columns])
            for entry, result in zip(entries, results, strict=True)
        ]
        blocks.append(ClassBlock([_heading(page, ranking, name) for name in columns], rows))
    if len(entries) < len(ranking.entries):
        more += " " + t("ranking.more", n=len(ranking.entries) - len(entries))
    intro = t("ranking.classes.intro", measure=measure_text(entries[0].result.classes[names[0]], t))
    return ClassGrid(intro, blocks, more, to_all(page, ranking, "rest.classes", "cases") if more else None, has_anchors)


def classes_drawings(view: ClassGrid, width: int) -> list[Drawing]:
    drawings = []
    for block in view.blocks:
        names = [heading.text for heading in block.classes]
        rows = [(row.result.heading._replace(rank=""), _drawn_cells(row, names)) for row in block.rows]
        drawings.append(draw_grid(Grid(names, rows), width))
    return drawings


def _heading(page: Page, ranking: Ranking, name: str) -> Link:
    """Return the column heading for a class of cases. In one run's ranking, it links to the list of those cases."""
    run, label = ranking.run, ranking.version.prose_in(page.t.code).class_name(name)
    return Link(
        label, to_list(page, run, run.facts.lists.by_name[ListName("class", name)]) if run and run.facts else ""
    )


def _has_citable_figures(entry: Entry) -> bool:
    """Return whether the figures shown for a model on each class of cases are the ones that an article can cite.

    They are if the ranking is by the share of right answers, and none of the model's requests failed.
    """
    return entry.figure.name == ACCEPTANCE and not entry.figure.caveats.failed_transports


def _mean_merit(entries: list[Entry], name: str) -> Fraction:
    merits = [merit for entry in entries if (merit := entry.result.classes[name].merit) is not None]
    return sum(merits, Fraction()) / len(merits) if merits else Fraction(1)


def class_cell(page: Page, entry: Entry, name: str, has_anchor: bool = False) -> ClassCell:
    t, figure, still_open = page.t, entry.result.classes[name], entry.result.open_in[name]
    low, high = (round(100 * float(figure.ends[end].position or 0), 1) for end in (0, -1))
    return ClassCell(
        shade=0 if figure.merit is None else min(int(_SHADES * figure.merit) + 1, _SHADES),
        track=Track(low, high if high > low else 0),
        value="–" if figure.value is None else t.percentage(figure) if figure.of else t.figure(figure),
        count=t.figure(figure) if figure.of else "",
        open=t("ranking.open", n=still_open) if still_open else "",
        href=to_filtered(page, entry.run, CaseFilter(class_name=name, model=entry.summary.id)),
        anchor=anchor_of(entry.run, entry.summary.id, f"class-{name}") if has_anchor else "",
    )


def _drawn_cells(row: ClassRow, classes: list[str]) -> list[Cell]:
    cells = []
    for cell, name in zip(row.cells, classes, strict=True):
        title = " · ".join(filter(None, [row.result.name, name, cell.count, cell.open]))
        cells.append(Cell(cell.shade, cell.value, [cell.count, cell.open], cell.href, title))
    return cells
