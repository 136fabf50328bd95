"""The table of models by kits, and the table of the overall figure that the home page and guides show."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import addresses, run_text
from generator.library.histories import History
from generator.library.ranking import Entry, Mean, Overall, Ranking
from generator.pages.views.common import MOST_ROWS, MOST_WITHOUT_SEARCH, Link, PageView, dotted, more_link
from generator.pages.views.overview.run_list import Score, score_views
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import Track, measure_text, percent
from generator.project.models import Model
from generator.project.subjects import Subject

RESULTS_ON_A_PAGE = 1000
_MOST_COLUMNS = 8
_LEAST_FILLED = 0.7  # the share of a table's cells that must have a result
_COLUMNS_ON_A_PHONE = 2
_MOST_IN_A_CELL = 4


class OverallRow(Struct):
    place: str
    model: Link
    track: Track
    value: str
    notes: str


class OverallTable(Struct):
    claim: str
    rows: list[OverallRow]
    remarks: str
    rest: Link | None


def overall_view(page: Page, overall: Overall, most: int = MOST_ROWS) -> OverallTable:
    t, rows = page.t, [overall_row(page, row) for row in overall.rows[:most]]
    claim = t("conclusion.sentence", conclusion=run_text.overall_claim(overall, t))
    rest = more_link(len(overall.rows), most, page.link(addresses.MODELS), t)
    return OverallTable(claim, rows, overall_remarks(overall, t), rest)


def overall_row(page: Page, row: Mean) -> OverallRow:
    t = page.t
    return OverallRow(
        place=t.count(row.place),
        model=_model_link(page, row.model),
        track=Track(percent(row.low), percent(row.high) if row.high > row.low else 0),
        value=t.percentage(row.figure),
        notes=t.in_turn(run_text.overall_notes(row, t)),
    )


def overall_remarks(overall: Overall, t: Language) -> str:
    """Return the sentences that say which kits the overall figure averages, and how many models it leaves out."""
    remarks = [t("overall.averages", kits=t.listed(version.title(t.code) for version in overall.versions))]
    if any(len(on_kit) > 1 for row in overall.rows for on_kit in row.entries):
        remarks.append(t("overall.several_settings"))
    if overall.left_out:
        remarks.append(t("overall.left_out", n=overall.left_out))
    return joined(" ", remarks)


class ModelLine(NamedTuple):
    """A model's row in one of the tables."""

    columns: Sequence[Ranking]  # none for a model that has no result in any table
    model: Model
    entries: list[list[Entry]]  # by column
    kits: set[Subject]  # the kits that the model has run, under any version
    has_overall: bool = False  # whether its table has that column
    mean: Mean | None = None

    @property
    def weight(self) -> int:
        return 1 + sum(min(len(entries), _MOST_IN_A_CELL) or 1 for entries in self.entries)


class KitColumn(Struct):
    link: Link
    measure: str
    basis: str
    tags: list[str]  # the kit version's status, which its results do not repeat


class ResultCell(Struct):
    ranked: list[Score]
    apart: list[Score]
    elsewhere: Link | None  # to results that are not shown here
    merit: str = ""  # what the column is sorted by; empty with no ranked result


class ModelRow(Struct):
    link: Link
    overall: OverallRow | None
    merit: str
    cells: list[ResultCell]


class ModelTable(Struct):
    label: str
    sideways: str  # for a narrow screen, which shows only its first columns
    has_overall: bool
    columns: list[KitColumn]
    rows: list[ModelRow]


class ModelsPage(PageView):
    claim: str
    tables: list[ModelTable]
    remarks: str
    others: list[Link]
    has_search: bool


def lines_of(
    histories: Mapping[Model, list[History]], latest: Mapping[Subject, Ranking], overall: Overall | None
) -> list[ModelLine]:
    """The rows of all the tables of models. Each table is sorted by its first column, and then by the others."""
    averaged = overall.versions if overall else []
    kits = sorted(latest.values(), key=lambda ranking: ranking.version not in averaged)
    means = {row.model: row for row in overall.rows} if overall else {}
    ran = {model: {history.version.subject.kit for history in own} for model, own in histories.items()}

    def table(columns: list[Ranking], rows: dict[Model, list[list[Entry]]], has_overall: bool) -> list[ModelLine]:
        own = means if has_overall else {}
        found = (ModelLine(columns, model, rows[model], ran[model], has_overall, own.get(model)) for model in rows)
        return sorted(found, key=_merits, reverse=True)

    lines: list[ModelLine] = []
    for columns in _in_tables(kits):
        rows = _by_model(columns)
        has_overall = not lines and len(means) >= _LEAST_FILLED * len(rows)
        if means and not lines and not has_overall:  # the few models that ran every kit get a table of their own
            own = kits[: min(len(averaged), _MOST_COLUMNS)]
            lines += table(own, {model: row for model, row in _by_model(own).items() if model in means}, True)
        lines += table(columns, rows, has_overall)
    listed = {line.model for line in lines}
    return lines + [ModelLine((), model, [], set()) for model in histories if model not in listed]


def _by_model(columns: list[Ranking]) -> dict[Model, list[list[Entry]]]:
    rows: dict[Model, list[list[Entry]]] = {}
    for index, ranking in enumerate(columns):
        for entry in ranking.entries:
            if model := _model_of(entry):
                rows.setdefault(model, [[] for _ in columns])[index].append(entry)
    return rows


def _in_tables(kits: list[Ranking]) -> list[list[Ranking]]:
    """Group kits into tables, so that those in one table were mostly run by the same models."""
    tables: list[tuple[list[Ranking], list[set[Model]]]] = []
    for kit in kits:
        if not (models := set(filter(None, map(_model_of, kit.entries)))):
            continue
        for columns, each in tables:
            cells = len(models.union(*each)) * (len(columns) + 1)
            if len(columns) < _MOST_COLUMNS and len(models) + sum(map(len, each)) >= _LEAST_FILLED * cells:
                columns.append(kit)
                each.append(models)
                break
        else:
            tables.append(([kit], [models]))
    return [columns for columns, _ in tables]


def _merits(line: ModelLine) -> list[Fraction]:
    merits = [line.mean.merit if line.mean else None, *map(_best_merit, line.entries)]
    return [Fraction(-1) if merit is None else merit for merit in merits]


def _best_merit(entries: list[Entry]) -> Fraction | None:
    return entries[0].result.merit if entries and entries[0].is_complete else None


def _sort_key(merit: Fraction | None) -> str:
    return "" if merit is None else f"{float(merit):.6f}"


def models_page(page: Page, lines: Sequence[ModelLine], overall: Overall | None) -> ModelsPage:
    t, tabled = page.t, groupby((line for line in lines if line.columns), lambda line: id(line.columns))
    overall = overall if any(line.has_overall for line in lines) else None
    return ModelsPage(
        title=t("nav.models"),
        description=t("model.table.lede"),
        claim=t("conclusion.sentence", conclusion=run_text.overall_claim(overall, t)) if overall else "",
        tables=[_table(page, list(rows)) for _, rows in tabled],
        remarks=overall_remarks(overall, t) if overall else "",
        others=[_model_link(page, line.model) for line in lines if not line.columns],
        has_search=len({line.model for line in lines}) > MOST_WITHOUT_SEARCH,
    )


def _model_of(entry: Entry) -> Model | None:
    return entry.run.model_of(entry.summary.id)


def _model_link(page: Page, model: Model) -> Link:
    return Link(model.name, page.link(addresses.model_page(model.id)))


def _table(page: Page, lines: list[ModelLine]) -> ModelTable:
    columns = [_column(page, ranking) for ranking in lines[0].columns]
    rows = [
        ModelRow(
            link=_model_link(page, line.model),
            overall=overall_row(page, line.mean) if line.mean else None,
            merit=_sort_key(line.mean.merit if line.mean else None),
            cells=[_cell(page, line, index) for index in range(len(columns))],
        )
        for line in lines
    ]
    is_wide = len(columns) + lines[0].has_overall > _COLUMNS_ON_A_PHONE
    sideways = page.t("model.table.sideways", n=len(columns)) if is_wide else ""
    label = page.t.listed(column.link.text for column in columns)
    return ModelTable(label, sideways, lines[0].has_overall, columns, rows)


def _column(page: Page, ranking: Ranking) -> KitColumn:
    t, version = page.t, ranking.version
    link = Link(version.title(t.code), page.link(addresses.page(version.subject.kit), version.languages))
    basis = f"{version.version} · " + t("case.count", n=version.case_count)
    return KitColumn(
        link, measure_text(ranking.entries[0].figure, t), basis, run_text.status_notes(version.standing, t)
    )


def _cell(page: Page, line: ModelLine, index: int) -> ResultCell:
    t, entries, href = page.t, line.entries[index], _model_link(page, line.model).href
    if not entries:
        has_run = line.columns[index].version.subject.kit in line.kits
        return ResultCell([], [], Link(t("model.table.earlier"), href) if has_run else None)
    shown = entries[:_MOST_IN_A_CELL]
    scores = score_views(page.stating(line.columns[index].version.standing.open), shown)
    for score in scores:
        if score.name.text != line.model.name:  # the run has this model twice, with different settings
            score.detail = dotted(score.name.text, score.detail)
    complete = sum(entry.is_complete for entry in shown)
    more = more_link(len(entries), len(shown), href, t)
    if not more and line.model in map(_model_of, line.columns[index].elsewhere):
        more = Link(t("model.table.elsewhere"), href)
    return ResultCell(scores[:complete], scores[complete:], more, _sort_key(_best_merit(entries)))
