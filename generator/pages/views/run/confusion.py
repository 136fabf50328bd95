"""Confusion matrices: for a field with one right label, which label was answered for which."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from generator.figures.caveats import Caveats, combined
from generator.figures.credit import LabelPairs
from generator.language import figure_text
from generator.language.language import Language
from generator.library.facts.run import RunFacts
from generator.library.library import Run
from generator.pages.views.common import MOST_ROWS, Link, more_link
from generator.pages.views.page import Page
from generator.pages.views.tables import MOST_SIDE_BY_SIDE

_MOST_IN_A_TABLE = 12  # with more labels than this, the matrix is a picture with a list
_MOST_MISTAKES = 8  # listed for one label
_SHADES = 4
_SQUARE = 11  # pixels
_CHARACTER = 6  # pixels
_LONGEST_LABEL = 34  # characters

Answers = Counter[str | None]  # None for a reply that gave no label


class Count(Struct):
    text: str
    look: str  # CSS classes for right or wrong, and for the share of the row; empty for 0


class CountRow(Struct):
    label: str
    counts: list[Count]


class Counts(Struct):
    columns: list[str]
    rows: list[CountRow]


class Square(Struct):
    x: int
    y: int
    look: str
    title: str


class Tick(Struct):
    label: str
    place: int


class Picture(Struct):
    width: int
    height: int
    margin: int
    square: int
    lines: str  # an SVG path
    rows: list[Tick]
    columns: list[Tick]
    squares: list[Square]


class LabelRow(Struct):
    label: str
    right: str
    mistaken_for: str
    more: Link | None


class ConfusionMatrix(Struct):
    name: str
    notes: list[str]
    counts: Counts | None  # for a few labels
    picture: Picture | None  # for many
    labels: list[LabelRow]  # the picture in words, the labels with most mistakes first
    more: Link | None


class Confusion(Struct):
    field: str
    matrices: list[ConfusionMatrix]  # one for each configuration, or one for all where they are many


def confusion_view(page: Page, run: Run, facts: RunFacts, field: str) -> Confusion:
    """The matrices of one of `label_fields`."""
    t, rest = page.t, page.to_rest(run, "answers")
    pairs = {summary.id: facts.labels[summary.id][field] for summary in facts.summaries}
    caveats = {summary.id: summary.credit_caveats([field]) for summary in facts.summaries}
    if len(pairs) <= MOST_SIDE_BY_SIDE:
        each = [(run.name_of(name), caveats[name], found) for name, found in pairs.items()]
    else:
        each = [(t("confusion.pooled", n=len(pairs)), combined(caveats.values()), sum(pairs.values(), LabelPairs()))]
    return Confusion(field, [_matrix(name, own, found, rest, t) for name, own, found in each])


def label_fields(facts: RunFacts) -> list[str]:
    return list(facts.labels[facts.summaries[0].id])


def may_be_cut(facts: RunFacts) -> bool:
    """Whether any matrix is a picture, whose list leaves out the rarer labels and mistakes."""
    for field in label_fields(facts):
        labels = {label for own in facts.labels.values() for pair in own[field] for label in pair}
        if len(labels) > _MOST_IN_A_TABLE:
            return True
    return False


def _matrix(name: str, caveats: Caveats, pairs: LabelPairs, rest: str, t: Language) -> ConfusionMatrix:
    rows: dict[str, Answers] = {}
    for (expected, answered), count in sorted(pairs.items(), key=lambda item: (item[0][0], item[0][1] or "")):
        rows.setdefault(expected, Counter())[answered] = count
    notes, columns = figure_text.caveat_notes(caveats, t), _columns(rows)
    if len(columns) <= _MOST_IN_A_TABLE:
        return ConfusionMatrix(name, notes, _counts(rows, columns, t), None, [], None)
    worst = sorted(rows, key=lambda label: rows[label][label] - rows[label].total())[:MOST_ROWS]
    shown = {label: rows[label] for label in sorted(worst)}
    labels = [_label_row(label, rows[label], rest, t) for label in worst]
    return ConfusionMatrix(name, notes, None, _picture(shown, t), labels, more_link(len(rows), MOST_ROWS, rest, t))


def _columns(rows: Mapping[str, Answers]) -> list[str | None]:
    """The expected labels in the rows' order, so that right answers lie on the diagonal, and then the others."""
    answered = {label for answers in rows.values() for label in answers}
    others = sorted(label for label in answered if label is not None and label not in rows)
    return [*rows, *others, *([None] if None in answered else [])]


def _counts(rows: Mapping[str, Answers], columns: Sequence[str | None], t: Language) -> Counts:
    lines = []
    for label, answers in rows.items():
        counts = [Count(t.count(answers[column]), _look(label, column, answers)) for column in columns]
        lines.append(CountRow(_written(label, t), counts))
    return Counts([_written(column, t) for column in columns], lines)


def _picture(rows: Mapping[str, Answers], t: Language) -> Picture:
    columns = _columns(rows)[: 2 * MOST_ROWS]
    margin = _CHARACTER * (2 + min(max(len(_written(label, t)) for label in columns), _LONGEST_LABEL))
    left = {label: margin + index * _SQUARE for index, label in enumerate(columns)}
    top = {label: margin + index * _SQUARE for index, label in enumerate(rows)}
    width, height = margin + len(columns) * _SQUARE, margin + len(rows) * _SQUARE
    squares = [
        Square(left[column], top[label], _look(label, column, answers), _title(label, column, count, t))
        for label, answers in rows.items()
        for column, count in answers.items()
        if column in left
    ]
    lines = [f"M{x} {margin}V{height}" for x in range(margin, width + 1, _SQUARE)]
    lines += [f"M{margin} {y}H{width}" for y in range(margin, height + 1, _SQUARE)]
    row_ticks = [_tick(label, place, t) for label, place in top.items()]
    column_ticks = [_tick(label, place, t) for label, place in left.items()]
    return Picture(width + 1, height + 1, margin, _SQUARE, "".join(lines), row_ticks, column_ticks, squares)


def _tick(label: str | None, place: int, t: Language) -> Tick:
    """A label on an axis. A long one is shortened in the middle, since labels tend to differ at an end."""
    text, half = _written(label, t), _LONGEST_LABEL // 2
    return Tick(text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}", place + _SQUARE // 2)


def _title(label: str, answered: str | None, count: int, t: Language) -> str:
    return f"{_written(label, t)} → {_written(answered, t)}: {t.count(count)}"


def _label_row(label: str, answers: Answers, rest: str, t: Language) -> LabelRow:
    mistakes = [(other, count) for other, count in answers.most_common() if other != label]
    texts = [f"{_written(other, t)} ({t.count(count)})" for other, count in mistakes[:_MOST_MISTAKES]]
    more = more_link(len(mistakes), _MOST_MISTAKES, rest, t)
    return LabelRow(_written(label, t), t.ratio(answers[label], answers.total()), ", ".join(texts) or "–", more)


def _look(label: str, answered: str | None, answers: Answers) -> str:
    shade = -(-_SHADES * answers[answered] // answers.total())
    return f"{'same' if answered == label else 'other'} s{shade}" if shade else ""


def _written(label: str | None, t: Language) -> str:
    if label is None:
        return t("confusion.no_label")
    return json.loads(label) or label if label.startswith('"') else label or t("reason.absent")
