"""The section of a run's page on its fields: how often each was wrong, its partial credit, and confusion matrices."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from generator.evidence.problems import key_path
from generator.evidence.records.verdicts import SetCounts
from generator.figures.caveats import Caveats, combined
from generator.figures.credit import LabelPairs
from generator.figures.records import Summary
from generator.language import figure_text
from generator.language.language import Language
from generator.library import run_text
from generator.library.facts.cases import MOST_MATRICES, MOST_UNPOOLED, ListName
from generator.library.facts.kit import FieldRule, KitFacts
from generator.library.facts.run import Confusion, RunFacts
from generator.library.library import Run
from generator.pages.views.cases.links import CaseFilter, to_outputs
from generator.pages.views.cases.lists import label_text
from generator.pages.views.cases.reasons import written_value
from generator.pages.views.common import MOST_ROWS, Link, ListItem, LongList, crumbs, more_link
from generator.pages.views.notices import status_tags
from generator.pages.views.page import Page
from generator.pages.views.tables import (
    MOST_SIDE_BY_SIDE,
    Row,
    Table,
    Value,
    anchor_of,
    configuration_names,
    figure_row,
    measures_at,
    ratio_value,
)

_MOST_IN_VIEW = 12  # wrong answers; a longer list starts folded

_MOST_IN_A_TABLE = 20  # expected labels, and as many other answers; past that, each label lists its mistakes
_MOST_MISTAKES = 8  # listed for one label
_MOST_LABELS_IN_VIEW = 12  # labels of a list; the rest are folded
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


class FieldMatrices(Struct):
    field: str
    matrices: list[ConfusionMatrix]  # one for each configuration, or one for all where they are many


class ConfusionRow(Struct):
    field: str
    expected: str
    answered: str
    counts: list[str]  # for each of `confusion_columns`
    by_name: list[str]  # where the configurations are too many for a column each
    more: Link | None = None


class Fields(Struct):
    wrong: Table
    has_one_field: bool
    more_fields: Link | None
    unjudged: str
    needs_review: str
    credit: Table  # it has no rows unless a rule gives partial credit
    credit_terms: list[str]
    matrices: list[FieldMatrices]
    more_matrices: Link | None
    confusion_columns: list[str]
    confusions: list[ConfusionRow]
    are_confusions_in_view: bool
    more_confusions: Link | None


def fields_view(page: Page, run: Run, facts: RunFacts) -> Fields:
    t, names, answers = page.t, configuration_names(run), page.to_rest(run, "answers")
    rows = [
        Row(field.name, [wrong_value(run, summary, field, t) for summary in facts.summaries])
        for field in facts.kit.fields[:MOST_ROWS]
    ]
    for_review = sum(summary.needs_review for summary in facts.summaries)
    confused = {found.field for found in facts.confusions}
    with_matrix = [field for field in _label_fields(facts) if field in confused]
    by_field = measures_at(run, "fields")
    return Fields(
        wrong=Table(t("fields.field"), names, rows),
        has_one_field=len(facts.kit.fields) == 1,
        more_fields=more_link(len(facts.kit.fields), MOST_ROWS, page.to_rest(run, "fields"), t),
        unjudged=f"{unjudged_text(facts.kit, t)} {openings_text(facts.kit, t)}".strip(),
        needs_review=t("fields.needs_review", n=for_review) if for_review else "",
        credit=Table(
            t("cost.figure"), names, _set_counts(facts, t) + [figure_row(run, measure, t) for measure in by_field]
        ),
        credit_terms=[t(f"results.term.{kind}") for kind in dict.fromkeys(found.kind for found in by_field)],
        matrices=[confusion_view(page, run, facts, field) for field in with_matrix[:MOST_MATRICES]],
        more_matrices=more_link(len(with_matrix), MOST_MATRICES, answers, t),
        confusion_columns=[t("fields.total")] if len(names) > MOST_SIDE_BY_SIDE else [name.name for name in names],
        confusions=[_confusion_row(run, found, answers, t) for found in facts.confusions[:MOST_ROWS]],
        are_confusions_in_view=len(facts.confusions) <= _MOST_IN_VIEW and not with_matrix,
        more_confusions=more_link(len(facts.confusions), MOST_ROWS, answers, t),
    )


def are_answers_cut(facts: RunFacts) -> bool:
    """Whether a run's page may leave out some wrong answers, so that they need a page of their own."""
    is_crowded = any(sum(map(bool, found.counts)) > MOST_SIDE_BY_SIDE for found in facts.confusions)
    is_long = len(facts.confusions) > MOST_ROWS or len({found.field for found in facts.confusions}) > MOST_MATRICES
    return is_crowded or is_long or _may_be_cut(facts)


def expected_and_answered(found: Confusion, t: Language) -> list[str]:
    return [written_value(text) or t("reason.absent") for text in (found.expected, found.answered)]


def unjudged_text(kit: KitFacts, t: Language) -> str:
    return t("fields.unjudged", fields=", ".join(kit.unjudged)) if kit.unjudged else ""


def openings_text(kit: KitFacts, t: Language) -> str:
    """A remark on the parts of an answer that the schema allows and no rule judges."""
    places = [
        t(f"fields.opening.{kind}", field=key_path(path)) if path else t(f"fields.opening.top_{kind}")
        for kind, path in kit.openings
    ]
    return t("fields.openings", list=t.in_turn(places)) if places else ""


def wrong_value(run: Run, summary: Summary, field: FieldRule, t: Language) -> Value:
    anchor = anchor_of(run, summary.id, f"wrong-{field.name}")
    if not field.traits.is_judged():
        return Value(t("fields.not_judged"), anchor=anchor, is_quiet=True)
    if not field.can_fail:
        return Value(t("fields.no_pass_mark"), is_quiet=True)
    wrong = summary.fields[field.name]
    return ratio_value(wrong.count, wrong.of, summary.field_caveats(field.name), t, anchor)


def _set_counts(facts: RunFacts, t: Language) -> list[Row]:
    """Return table rows of each model's right, unexpected and missing items, summed over all fields that are sets."""
    if not facts.summaries[0].sets:
        return []
    hits, extras, misses = rows = [Row(t(f"fields.{kind}"), []) for kind in ("hits", "extras", "misses")]
    for summary in facts.summaries:
        counts = sum(summary.sets.values(), SetCounts())
        notes = figure_text.caveat_notes(summary.credit_caveats(summary.sets), t)
        for row, count in ((hits, counts.hits), (extras, counts.extras), (misses, counts.misses)):
            row.values.append(Value(t.count(count), notes=notes))
    return rows


def _confusion_row(run: Run, found: Confusion, answers: str, t: Language) -> ConfusionRow:
    expected, answered = expected_and_answered(found, t)
    if len(found.counts) <= MOST_SIDE_BY_SIDE:
        return ConfusionRow(found.field, expected, answered, [t.count(count) for count in found.counts], [])
    each = sorted(zip(found.counts, run.figures, strict=True), key=lambda pair: -pair[0])
    by_name = [f"{run.name_of(name)}: {t.count(count)}" for count, name in each[:MOST_SIDE_BY_SIDE] if count]
    more = more_link(sum(map(bool, found.counts)), MOST_SIDE_BY_SIDE, answers, t)
    return ConfusionRow(found.field, expected, answered, [t.count(sum(found.counts))], by_name, more)


def long_lists_of(facts: RunFacts) -> list[str]:
    return ["answers"] * are_answers_cut(facts) + ["fields"] * (len(facts.kit.fields) > MOST_ROWS)


def long_list_lines(run: Run, facts: RunFacts, name: str, t: Language) -> Iterator[str]:
    return _answer_lines(run, facts, t) if name == "answers" else _field_lines(run, facts, t)


def line_bytes(line: str) -> int:
    return len(line.encode(errors="replace")) + 20


def long_list_page(page: Page, run: Run, name: str, shown: Sequence[str]) -> LongList:
    t = page.t
    description = figure_text.with_notes(run_text.mode_caveat(run, t), status_tags(run, t), t)
    items = [ListItem(line, "") for line in shown]
    return LongList(t(f"rest.{name}"), description, crumbs(page, run.version, run), items)


def _answer_lines(run: Run, facts: RunFacts, t: Language) -> Iterator[str]:
    names = [run.name_of(summary.id) for summary in facts.summaries]
    for found in facts.confusions:
        counts = [f"{name}: {t.count(count)}" for name, count in zip(names, found.counts, strict=True) if count]
        yield figure_text.with_notes(f"{found.field} · {' → '.join(expected_and_answered(found, t))}", counts, t)


def _field_lines(run: Run, facts: RunFacts, t: Language) -> Iterator[str]:
    for field in facts.kit.fields:
        for summary in facts.summaries:
            value = wrong_value(run, summary, field, t)
            yield figure_text.with_notes(
                f"{field.name} · {run.name_of(summary.id)}: {value.text}", list(value.notes), t
            )


def confusion_view(page: Page, run: Run, facts: RunFacts, field: str) -> FieldMatrices:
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
        return ConfusionMatrix(name, notes, [], lines[:_MOST_LABELS_IN_VIEW], lines[_MOST_LABELS_IN_VIEW:], more)

    pairs = {summary.id: facts.labels[summary.id][field] for summary in facts.summaries}
    caveats = {summary.id: summary.credit_caveats([field]) for summary in facts.summaries}
    if len(pairs) <= MOST_UNPOOLED:
        return FieldMatrices(field, [matrix(name, run.name_of(name), caveats[name], pairs[name]) for name in pairs])
    pooled = sum(pairs.values(), LabelPairs())
    return FieldMatrices(field, [matrix("", t("confusion.pooled", n=len(pairs)), combined(caveats.values()), pooled)])


def _label_fields(facts: RunFacts) -> list[str]:
    return list(facts.labels[facts.summaries[0].id])


def _may_be_cut(facts: RunFacts) -> bool:
    """Return whether a field has so many labels that its confusion matrix may be shown as a shortened list."""
    for field in _label_fields(facts):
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
