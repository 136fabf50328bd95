"""Models by kits. Each column is under one answer key, and nothing is summed across columns."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from generator.language.untranslated import joined
from generator.library import addresses, run_text
from generator.library.histories import History
from generator.library.ranking import Entry, Ranking
from generator.pages.views.common import Link, PageView
from generator.pages.views.navigation import MOST_WITHOUT_SEARCH
from generator.pages.views.overview.scores import Score, score_views, terms_text
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import measure_text
from generator.project.models import Model
from generator.project.subjects import Subject

RESULTS_ON_A_PAGE = 1000
_MOST_COLUMNS = 8
_COLUMNS_ON_A_PHONE = 2
_MOST_IN_A_CELL = 4


class ModelLine(NamedTuple):
    """A model's row in one of the tables."""

    columns: Sequence[Ranking]  # none for a model that has no result in any table
    model: Model
    entries: list[list[Entry]]  # by column
    histories: Mapping[Subject, History]  # the model's history on the newest version of each kit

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


class ModelRow(Struct):
    link: Link
    cells: list[ResultCell]


class ModelTable(Struct):
    label: str
    sideways: str  # for a narrow screen, which shows only its first columns
    columns: list[KitColumn]
    rows: list[ModelRow]


class ModelsPage(PageView):
    tables: list[ModelTable]
    terms: str
    others: list[Link]
    has_search: bool


def lines_of(histories: Mapping[Model, list[History]], latest: Mapping[Subject, Ranking]) -> list[ModelLine]:
    """The rows of all the tables. Kits are spread evenly over as few tables as their columns allow.

    A table has a row for each model that ran one of its kits.
    """
    kits = [ranking for ranking in latest.values() if any(_model_of(entry) for entry in ranking.entries)]
    tables = -(-len(kits) // _MOST_COLUMNS)
    places = {model: place for place, model in enumerate(histories)}
    newest = {
        model: {history.version.subject.kit: history for history in reversed(own)} for model, own in histories.items()
    }
    lines = []
    for number in range(tables):
        columns = kits[number * len(kits) // tables : (number + 1) * len(kits) // tables]
        rows: dict[Model, list[list[Entry]]] = {}
        for index, ranking in enumerate(columns):
            for entry in ranking.entries:
                if model := _model_of(entry):
                    rows.setdefault(model, [[] for _ in columns])[index].append(entry)
        lines += [
            ModelLine(columns, model, rows[model], newest[model]) for model in sorted(rows, key=places.__getitem__)
        ]
    listed = {line.model for line in lines}
    return lines + [ModelLine((), model, [], {}) for model in histories if model not in listed]


def models_page(page: Page, lines: Sequence[ModelLine]) -> ModelsPage:
    tabled = groupby((line for line in lines if line.columns), lambda line: id(line.columns))
    return ModelsPage(
        title=page.t("nav.models"),
        description=page.t("model.table.lede"),
        tables=[_table(page, list(rows)) for _, rows in tabled],
        terms=terms_text((entry.figure for line in lines for cell in line.entries for entry in cell), page.t),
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
        ModelRow(_model_link(page, line.model), [_cell(page, line, index) for index in range(len(columns))])
        for line in lines
    ]
    sideways = page.t("model.table.sideways", n=len(columns)) if len(columns) > _COLUMNS_ON_A_PHONE else ""
    return ModelTable(page.t.listed(column.link.text for column in columns), sideways, columns, rows)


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
        has_run = line.columns[index].version.subject.kit in line.histories
        return ResultCell([], [], Link(t("model.table.earlier"), href) if has_run else None)
    shown = entries[:_MOST_IN_A_CELL]
    scores = score_views(page.stating(line.columns[index].version.standing.open), shown)
    for score in scores:
        if score.name.text != line.model.name:  # the run has this model twice, with different settings
            score.detail = joined(" · ", filter(None, [score.name.text, score.detail]))
    complete = sum(entry.is_complete for entry in shown)
    more = Link(t("more", n=len(entries) - len(shown)), href) if len(entries) > len(shown) else None
    return ResultCell(scores[:complete], scores[complete:], more)
