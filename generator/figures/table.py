"""The table of figures: every measure that a model's result can have, and how its value is found.

A new figure is a `Formula` in `formulas`, with a `figures` string in each catalogue. Cards, rankings,
badges, citations, evidence.json, the gate and the terminal all loop over the result.

A figure that is shown as a range must never fall when an answer turns from wrong to right. Its ends are computed
with all undecided answers wrong and with all of them right, and only then do those two bound every other outcome.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import islice
from math import comb
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from generator.evidence.kits.kit import Kit
from generator.evidence.names import slug
from generator.evidence.problems import listed, refusal, shown
from generator.evidence.records.kits import KitSettings
from generator.evidence.records.receipts import ConfigurationCounts, Counts
from generator.evidence.records.values import Ratio
from generator.evidence.records.verdicts import SetCounts
from generator.evidence.scoring.rules import RULES
from generator.evidence.scoring.scales import Scale
from generator.figures import credit
from generator.figures.caveats import Caveats, recorded_caveats
from generator.figures.cells import Cells
from generator.figures.credit import Credit, Quotient
from generator.figures.figure import ACCEPTANCE, Figure, Measure, Place, Unit, as_decimal, figure_of
from generator.figures.records import Detail, Summary

MOST_NAMED = 100  # figures of one kind that can be cited, such as those of classes or of fields
_MOST_SCORES_ON_A_CARD = 8
_USUAL_K = (*range(1, 11), 16, 20, 32, 50, 64, 100)  # the values of k for pass@k and pass^k


class CaseAnswers(NamedTuple):
    """One model's answers to one case that it attempted: their outcomes and their partial credit."""

    cells: Cells
    credit: Credit


class Formula(NamedTuple):
    """How a measure is computed from the cases. A kit can rank models by any measure that has a formula."""

    measure: Measure
    of_case: Callable[[CaseAnswers], Quotient | None]  # None for a case that has too few verdicts to give one
    caveats: Callable[[Summary], Caveats] = attrgetter("caveats")
    summed: Callable[[Detail], Quotient] | None = None  # by default, the quotients of the cases are pooled
    # How many of a case's answers are not open.
    answered: Callable[[CaseAnswers], int] = lambda case: case.cells.settled.bit_count()
    # For a measure that is shown as a range: its total if all undecided answers are wrong, or if all are right.
    assuming: Callable[[bool, list[tuple[CaseAnswers, int]], Detail], Quotient] | None = None


ACCEPTED = Measure(ACCEPTANCE, "ratio", "card")


def formulas(kit: Kit, repetitions: int) -> dict[str, Formula]:
    """Return a dict from name to formula for every measure of this kit, when each case is run `repetitions` times."""
    found = [*_acceptance(kit), *_set_formulas(kit), *_label_formulas(kit), *_score_formulas(kit), *_parts(kit)]
    found += _repetition_formulas(kit, repetitions)
    return {formula.measure.name: formula for formula in found}


def _acceptance(kit: Kit) -> Iterator[Formula]:
    if can_fail(kit.settings):
        yield Formula(ACCEPTED, lambda case: Quotient(case.cells.accepted.bit_count(), case.cells.settled.bit_count()))


def _set_formulas(kit: Kit) -> Iterator[Formula]:
    def formula(measure: Measure, of_counts: Callable[[SetCounts], Quotient], fields: slice = slice(None)) -> Formula:
        return Formula(
            replace(measure, pooling="items"),
            lambda case: of_counts(sum(case.credit.sets[fields], SetCounts())),
            lambda summary: summary.credit_caveats(field.name for field in kit.set_fields[fields]),
            answered=_replies,
        )

    if kit.set_fields:
        yield formula(Measure("precision", "ratio", "card", whole="answered item"), credit.precision)
        yield formula(Measure("recall", "ratio", "card", whole="expected item"), credit.recall)
        yield formula(Measure("f1", "share", "card"), credit.f1)
    for index, field in enumerate(kit.set_fields):
        yield formula(Measure("f1", "share", "fields", field.name), credit.f1, slice(index, index + 1))


def _replies(case: CaseAnswers) -> int:
    return case.cells.replied.bit_count()


def _label_formulas(kit: Kit) -> Iterator[Formula]:
    """Yield a macro-F1 formula for each label field. A single case is valued by its share of right labels instead."""

    def formula(index: int, name: str) -> Formula:
        return Formula(
            Measure("macro-f1", "share", "fields", name, pooling="labels"),
            lambda case: Quotient(case.credit.right_labels[index], _replies(case)),
            lambda summary: summary.credit_caveats([name]),
            summed=lambda detail: credit.macro_f1(detail.labels[name], detail.labels_in_key[name]),
            assuming=lambda are_right, _, detail: credit.macro_f1(
                detail.labels[name], detail.labels_in_key[name], detail.undecided_labels[name], are_right=are_right
            ),
            answered=_replies,
        )

    return (formula(index, field.name) for index, field in enumerate(kit.label_fields))


def _score_formulas(kit: Kit) -> Iterator[Formula]:
    """Yield formulas for the mean score over all graded fields, and for the mean of each one.

    A model's result card shows the overall mean only if there is one such field, scored 0 to 1 with a pass mark.
    """
    fields = kit.graded_fields
    is_lone = len(fields) == 1 and fields[0].can_fail and fields[0].scale.worst == 0 and fields[0].scale.best == 1

    def formula(index: int, name: str, scale: Scale) -> Formula:
        unit: Unit = "share" if scale.low == 0 and scale.high == 1 else "score"
        place: Place = "more" if is_lone or index >= _MOST_SCORES_ON_A_CARD else "card"
        measure = Measure("score", unit, place, name, low=scale.low, high=scale.high)
        return Formula(
            replace(measure, lower_is_better=scale.lower_is_better, better=kit.settings.rules[name].better),
            lambda case: case.credit.scores[index],
            lambda summary: summary.credit_caveats([name]),
            answered=lambda case: case.credit.scores[index].of,
        )

    if fields:
        mean = Measure("score", "share", "card" if is_lone else "more")
        yield Formula(mean, attrgetter("credit.score"), _of_grades, answered=attrgetter("credit.score.of"))
    yield from (formula(index, field.name, field.scale) for index, field in enumerate(fields))


def _parts(kit: Kit) -> Iterator[Formula]:
    if any(field.may_have_parts for field in kit.fields):
        measure = Measure("parts", "ratio", "card", whole="part", pooling="items")
        yield Formula(measure, attrgetter("credit.parts"), _of_grades)


def _repetition_formulas(kit: Kit, repetitions: int) -> Iterator[Formula]:
    """Yield pass@k and pass^k formulas for common values of k, for k = `repetitions`, and for a k the kit ranks by."""
    if not can_fail(kit.settings):
        return
    sizes = {k for k in (*_USUAL_K, repetitions) if k <= repetitions and repetitions > 1}
    if named := re.fullmatch("pass-(?:any|all)-([1-9][0-9]{0,5})", kit.settings.headline):
        sizes.add(int(named[1]))
    for kind, estimator in (("pass-any", _pass_any), ("pass-all", _pass_all)):
        for k in sorted(sizes):
            measure = Measure(kind, "share", "card" if k == repetitions > 1 else "more", str(k))
            yield Formula(measure, partial(estimator, k), assuming=partial(_pooled_assuming, partial(estimator, k)))


def _pass_any(k: int, case: CaseAnswers) -> Quotient | None:
    """A case's pass@k, by the unbiased estimator of Chen et al. (2021)."""
    all_wrong = _share_of_draws(k, case.cells.settled & ~case.cells.accepted, case)
    return None if all_wrong is None else Quotient(1 - all_wrong, 1)


def _pass_all(k: int, case: CaseAnswers) -> Quotient | None:
    """A case's pass^k, by the unbiased estimator of Yao et al. (2024)."""
    all_right = _share_of_draws(k, case.cells.accepted, case)
    return None if all_right is None else Quotient(all_right, 1)


def _share_of_draws(k: int, among: int, case: CaseAnswers) -> Fraction | None:
    """Return the chance that k of a case's answers, drawn at random, all lie in the bit mask `among`.

    Only answers with a verdict are drawn, since others say nothing of the model. With fewer than k, it returns None.
    """
    draws = comb(case.cells.settled.bit_count(), k)
    return Fraction(comb(among.bit_count(), k), draws) if draws else None


def _of_grades(summary: Summary) -> Caveats:
    """Return the caveats of a figure that uses all graded fields.

    They name every grader, and count every missing grade, even of an answer that is already wrong in another field.
    """
    caveats = summary.caveats + Caveats(graded_by=summary.credit_caveats(summary.field_notes).graded_by)
    return caveats if summary.unscored is None else replace(caveats, ungraded=summary.unscored)


def recorded_figures(counts: ConfigurationCounts, run: Sequence[Counts], *, can_fail: bool) -> Iterator[Figure]:
    """Yield the figures that need only a model's totals in the receipt. A withdrawn run has no others.

    A figure goes in the page's collapsed section if it is 0 for every model of the `run`, or only repeats another.
    """
    caveats = counts.caveats if isinstance(counts, Summary) else recorded_caveats(counts)

    def shown_if(count: str) -> Place:
        return "card" if any(map(attrgetter(count), run)) else "more"

    def counted(kind: str, place: Place, count: int, own: Caveats) -> Figure:
        return Figure(counts.id, Measure(kind, "count", place), Decimal(count), caveats=own)

    if can_fail:
        at_first = Measure("first-attempt-acceptance", "ratio", shown_if("retries"))
        yield _accepted(counts, ACCEPTED, counts.task_acceptance, caveats)
        of_retries = replace(caveats, failed_attempts=counts.failed_transports) if counts.retries else caveats
        yield _accepted(counts, at_first, counts.first_attempt_acceptance, of_retries)
    # Schema pass is counted among the replies, so neither failed requests nor grades affect it.
    of_format = replace(caveats.of_run, cut_off=caveats.cut_off, altered=caveats.altered)
    valid = Measure("schema-pass", "ratio", "card" if can_fail else "more", whole="completed response")
    yield _ratio(counts.id, valid, counts.schema_pass, of_format)
    yield counted("attempts", "own", counts.attempts, caveats.of_run)
    yield counted("failed-transports", shown_if("failed_transports"), counts.failed_transports, caveats.of_run)
    yield counted("missing-cells", shown_if("missing_cells"), counts.missing_cells, Caveats())


def _reported(summary: Summary, kit: Kit) -> Iterator[Figure]:
    """The figures of latency, tokens and cost, which whoever made the run reports and no build can recompute."""
    latency, tokens, cost = summary.latency_ms, summary.usage, summary.cost

    def figure(kind: str, unit: Unit, value: float | str | None, caveats: Caveats = summary.caveats.of_run) -> Figure:
        exact = None if value is None else Decimal(str(value))
        return Figure(summary.id, Measure(kind, unit, "cost"), exact, caveats=caveats)

    yield figure("unfinished-replies", "count", summary.replies.unfinished)
    yield figure("latency-median", "ms", latency.median)
    yield figure("latency-p95", "ms", latency.p95)
    yield figure("latency-max", "ms", latency.max)
    yield figure("input-tokens", "count", tokens.input)
    yield figure("output-tokens", "count", tokens.output)
    yield figure("cache-read-tokens", "count", tokens.cache_read)
    yield figure("cache-write-tokens", "count", tokens.cache_write)
    yield figure("list-cost", "usd", cost.list)
    yield figure("reported-cost", "usd", cost.reported)
    if can_fail(kit.settings):
        yield figure("cost-per-accepted", "usd", cost.per_accepted, summary.caveats)


def _breakdowns(summary: Summary, kit: Kit) -> Iterator[Figure]:
    """Yield the share of right answers in each class of cases, and the share of wrong answers in each field."""
    if not can_fail(kit.settings):
        return
    yield from (class_figure(summary, name) for name in islice(summary.classes, MOST_NAMED))
    for name in islice((field.name for field in kit.judged if field.can_fail), MOST_NAMED):
        measure = Measure("wrong", "ratio", "own", name)
        yield _ratio(summary.id, measure, summary.fields[name], summary.field_caveats(name))


def class_figure(summary: Summary, name: str) -> Figure:
    counts, measure = summary.classes[name], Measure("class", "ratio", "own", name)
    return _accepted(summary, measure, Ratio(counts.count, counts.of), summary.class_caveats(name))


def can_fail(settings: KitSettings) -> bool:
    """Whether a kit can reject an answer. One that has only scores with no pass mark cannot."""
    judged = [rule for rule in settings.rules.values() if RULES[rule.rule].is_judged()]
    return any(not RULES[rule.rule].is_graded or Scale(rule).can_fail for rule in judged)


def _headline_name(settings: KitSettings) -> str:
    """Return the name of the figure that the kit ranks by. If no answer can fail, the default is the first score."""
    if settings.headline != ACCEPTANCE or can_fail(settings):
        return settings.headline
    return "score-" + next(name for name, rule in settings.rules.items() if RULES[rule.rule].is_graded)


def named_headline(settings: KitSettings) -> Measure:
    """Return a placeholder for the measure that a kit ranks by, from its settings alone. Only its name is reliable."""
    name = _headline_name(settings)
    return ACCEPTED if name == ACCEPTANCE else Measure(name, "share", "card")


def headline_of(kit: Kit) -> Measure:
    """Return the measure that a kit ranks models by. Raises `Refused` if kit.yaml names an unknown `headline`."""
    name, known = _headline_name(kit.settings), formulas(kit, repetitions=2)
    if name not in known:
        cause = f"this kit has no figure {shown(name)}"
        raise refusal(f"{kit.folder}/kit.yaml", "headline", cause, f"Use one of {listed(known, 12)}.", "missing")
    return known[name].measure


class Evaluated(NamedTuple):
    figures: dict[str, Figure]  # by name: those that pages show, and so those that can be cited
    metrics: dict[str, Fraction | None]  # by name: the exact value of every formula but acceptance


def evaluate(kit: Kit, table: dict[str, Formula], run: Counts, summary: Summary, detail: Detail) -> Evaluated:
    """Compute every figure of one model in a run. `run` has the counts of all the run's models together."""
    ways = Counter(zip(detail.cells, detail.credits, strict=True))  # most cases go alike
    cases = [(CaseAnswers(*way), count) for way, count in ways.items() if way[0].attempted]
    figures = list(recorded_figures(summary, [run], can_fail=ACCEPTANCE in table))
    metrics = {}
    for name, formula in table.items():
        if name != ACCEPTANCE:
            figure, metrics[name] = _summed(formula, cases, summary, detail)
            figures.append(figure)
    figures += [*_reported(summary, kit), *_breakdowns(summary, kit)]
    return Evaluated(_citable(figures, _headline_name(kit.settings)), metrics)


def _summed(
    formula: Formula, cases: list[tuple[CaseAnswers, int]], summary: Summary, detail: Detail
) -> tuple[Figure, Fraction | None]:
    values = [(formula.of_case(case), count) for case, count in cases]
    total = formula.summed(detail) if formula.summed else credit.pooled((value, n) for value, n in values if value)
    caveats = replace(formula.caveats(summary), cases_left_out=sum(count for value, count in values if value is None))
    if not (formula.assuming and caveats.ungraded):
        return figure_of(summary.id, formula.measure, total, caveats), total.value
    low, high = (formula.assuming(are_right, cases, detail) for are_right in (False, True))
    left_out = sum(count for case, count in _decided(cases, are_right=False) if formula.of_case(case) is None)
    figure = figure_of(summary.id, formula.measure, low, replace(caveats, cases_left_out=left_out))
    return figure._replace(high=as_decimal(high.value) if high.value and high != low else None), low.value


def _decided(cases: list[tuple[CaseAnswers, int]], *, are_right: bool) -> list[tuple[CaseAnswers, int]]:
    return [(case._replace(cells=case.cells.decided(are_right=are_right)), count) for case, count in cases]


def _pooled_assuming(
    of_case: Callable[[CaseAnswers], Quotient | None], are_right: bool, cases: list[tuple[CaseAnswers, int]], _: Detail
) -> Quotient:
    values = ((of_case(case), count) for case, count in _decided(cases, are_right=are_right))
    return credit.pooled((value, count) for value, count in values if value)


def _ratio(configuration: str, measure: Measure, ratio: Ratio, caveats: Caveats) -> Figure:
    return Figure(configuration, measure, Decimal(ratio.count) if ratio.of else None, ratio.of, caveats)


def _accepted(counts: ConfigurationCounts, measure: Measure, ratio: Ratio, caveats: Caveats) -> Figure:
    figure = _ratio(counts.id, measure, ratio, caveats)
    if awaits_grades(counts):
        return figure._replace(value=None, awaits_grades=True)
    return figure._replace(high=Decimal(min(ratio.count + caveats.ungraded, ratio.of))) if caveats.ungraded else figure


def awaits_grades(counts: ConfigurationCounts) -> bool:
    """Whether every reply waits for its grade, so that "0 accepted" would wrongly read as a result."""
    outcomes = counts.outcomes
    lost = counts.caveats.failed_transports if isinstance(counts, Summary) else outcomes.transport
    ungraded = counts.caveats.ungraded if isinstance(counts, Summary) else outcomes.ungraded
    return bool(ungraded) and not outcomes.accepted and ungraded + lost >= counts.task_acceptance.of


def _citable(figures: Iterable[Figure], headline: str) -> dict[str, Figure]:
    """Return a dict from name to figure, for the figures that authors can link to.

    They are the `headline` figure and the first `MOST_NAMED` of each kind, less any whose names give the same anchor.
    """
    of_kind: Counter[str] = Counter()
    first = []
    for figure in figures:
        of_kind[figure.measure.key] += 1
        if of_kind[figure.measure.key] <= MOST_NAMED or figure.name == headline:
            first.append(figure)
    uses = Counter(slug(figure.name) for figure in first)
    return {figure.name: figure for figure in first if uses[slug(figure.name)] == 1 or figure.name == headline}
