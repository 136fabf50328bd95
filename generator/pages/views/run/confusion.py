"""Confusion matrices: for a field with one right label, which label was answered for which."""

import re
from collections import Counter
from collections.abc import Callable

from msgspec import Struct

from generator.figures.caveats import Caveats, combined
from generator.figures.credit import LabelPairs
from generator.language import figure_text
from generator.language.language import Language
from generator.library.facts.cases import MOST_UNPOOLED, ListName
from generator.library.facts.run import RunFacts
from generator.library.library import Run
from generator.pages.views.cases.links import CaseFilter, to_outputs
from generator.pages.views.cases.lists import label_text
from generator.pages.views.common import MOST_ROWS, Link, more_link
from generator.pages.views.page import Page

_MOST_IN_A_TABLE = 20  # expected labels, and as many other answers; past that, each label lists its mistakes
_MOST_MISTAKES = 8  # listed for one label
_MOST_IN_VIEW = 12  # labels of a list; the rest are folded
_WIDEST_HEADINGS = 90  # characters in all; past that, the columns' headings are turned upright
_SHADES = 4

Answers = Counter[str | None]  # None for a reply that gave no label


class Count(Struct):
    text: str
    href: str  # of its cases; empty for 0
    look: str = ""  # CSS classes for right or wrong, and for the share of the row; empty for 0


class LabelRow(Struct):
    label: str
    counts: list[Count]  # one for each column or, in a list, the commonest mistakes
    right: Count | None = None  # in a list
    more: Link | None = None


class ConfusionMatrix(Struct):
    name: str
    notes: list[str]
    columns: list[str]  # empty for a list, in which the labels with most mistakes come first
    rows: list[LabelRow]
    folded_rows: list[LabelRow] = []
    more: Link | None = None

    @property
    def is_upright(self) -> bool:
        return sum(map(len, self.columns)) > _WIDEST_HEADINGS


class Confusion(Struct):
    field: str
    matrices: list[ConfusionMatrix]  # one for each configuration, or one for all where they are many


def confusion_view(page: Page, run: Run, facts: RunFacts, field: str) -> Confusion:
    """The confusion matrices of one field that has labels: one for each model, or one for all if they are many."""
    t, rest = page.t, page.to_rest(run, "answers")

    def matrix(configuration: str, name: str, caveats: Caveats, pairs: LabelPairs) -> ConfusionMatrix:
        def to_cases(expected: str, answered: str | None) -> str:
            listed = facts.lists.by_name.get(ListName("confused", configuration, labels=(field, expected, answered)))
            if not listed:
                return ""
            return to_outputs(page, run, listed.name, CaseFilter(list=listed.anchor, model=configuration))

        rows: dict[str, Answers] = {}
        for (expected, answered), count in sorted(pairs.items(), key=lambda item: tuple(map(_order, item[0]))):
            rows.setdefault(expected, Counter())[answered] = count
        others = sorted({answered for _, answered in pairs if answered not in rows}, key=_order)
        notes = figure_text.caveat_notes(caveats, t)
        if max(len(rows), len(others)) <= _MOST_IN_A_TABLE:
            columns = [*rows, *others]  # right answers lie on the diagonal
            lines = [_table_row(label, answers, columns, to_cases, t) for label, answers in rows.items()]
            return ConfusionMatrix(name, notes, [label_text(column, t) for column in columns], lines)
        worst = sorted(rows, key=lambda label: rows[label][label] - rows[label].total())[:MOST_ROWS]
        lines = [_list_row(label, rows[label], rest, to_cases, t) for label in worst]
        more = more_link(len(rows), MOST_ROWS, rest, t)
        return ConfusionMatrix(name, notes, [], lines[:_MOST_IN_VIEW], lines[_MOST_IN_VIEW:], more)

    pairs = {summary.id: facts.labels[summary.id][field] for summary in facts.summaries}
    caveats = {summary.id: summary.credit_caveats([field]) for summary in facts.summaries}
    if len(pairs) <= MOST_UNPOOLED:
        return Confusion(field, [matrix(name, run.name_of(name), caveats[name], pairs[name]) for name in pairs])
    pooled = sum(pairs.values(), LabelPairs())
    return Confusion(field, [matrix("", t("confusion.pooled", n=len(pairs)), combined(caveats.values()), pooled)])


def label_fields(facts: RunFacts) -> list[str]:
    return list(facts.labels[facts.summaries[0].id])


def may_be_cut(facts: RunFacts) -> bool:
    """Whether any matrix may be a list, which leaves out the rarer labels and mistakes."""
    for field in label_fields(facts):
        labels = {label for own in facts.labels.values() for pair in own[field] for label in pair}
        if len(labels) > _MOST_IN_A_TABLE:
            return True
    return False


def _order(label: str | None) -> tuple[bool, list[str | float], str]:
    """The sort key of a label. Numbers sort by value, as in "level 2", "level 10", and a missing label comes last."""
    parts = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", (label or "").strip('"').casefold())
    return label is None, [float(part) if place % 2 else part for place, part in enumerate(parts)], label or ""


_ToCases = Callable[[str, str | None], str]


def _table_row(label: str, answers: Answers, columns: list[str | None], to_cases: _ToCases, t: Language) -> LabelRow:
    counts = [Count(t.count(answers[one]), to_cases(label, one), _look(label, one, answers)) for one in columns]
    return LabelRow(label_text(label, t), counts)


def _list_row(label: str, answers: Answers, rest: str, to_cases: _ToCases, t: Language) -> LabelRow:
    mistakes = [(other, count) for other, count in answers.most_common() if other != label]
    right = Count(t.ratio(answers[label], answers.total()), to_cases(label, label))
    counts = [
        Count(f"{label_text(one, t)} ({t.count(n)})", to_cases(label, one)) for one, n in mistakes[:_MOST_MISTAKES]
    ]
    return LabelRow(label_text(label, t), counts, right, more_link(len(mistakes), _MOST_MISTAKES, rest, t))


def _look(label: str, answered: str | None, answers: Answers) -> str:
    shade = -(-_SHADES * answers[answered] // answers.total())
    return f"{'same' if answered == label else 'other'} s{shade}" if shade else ""
