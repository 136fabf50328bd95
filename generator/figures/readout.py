"""Computes a `Readout`, which holds every figure of one verified run, from the subtotals of its chunks of cases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Literal

from msgspec.structs import asdict, replace

from generator.evidence.kits.kit import Kit
from generator.evidence.modes import DEMO
from generator.evidence.receipts.verifier import repetitions_of
from generator.evidence.records.manifests import Configuration, Rates
from generator.evidence.records.receipts import ConfigurationCounts, Receipt
from generator.evidence.records.values import Ratio
from generator.evidence.records.verdicts import SetCounts
from generator.figures import intervals, table
from generator.figures.case_values import Plan, case_values, interval_of, plan_of
from generator.figures.caveats import Caveats
from generator.figures.cells import Cells, caveats_among
from generator.figures.comparisons import cases_won, compare
from generator.figures.credit import Credit, LabelPairs, pooled
from generator.figures.figure import ACCEPTANCE, Figure
from generator.figures.model_names import is_same_model
from generator.figures.records import (
    Across,
    ClassCounts,
    ConfusionCount,
    Consistency,
    Detail,
    Difference,
    Latency,
    Pair,
    Readout,
    Replies,
    SourceCounts,
    Summary,
    Unwrapping,
    WhyNoIntervals,
)
from generator.figures.results import Result
from generator.figures.sums import ConfigurationSums, Sums, counts_failed_requests, unwraps

FEWEST_VALUES_FOR_P95 = 20  # with fewer values, the 95th percentile is only the maximum
_ALWAYS_IN_METRICS = ("precision", "recall", "f1", "score")  # `readout --json` has these keys for every kit
# The share of cases whose inputs must differ, for intervals. A few repeats hardly narrow an interval, but many would.
_FEWEST_DISTINCT = 0.9
_MOST_NAMED = 3
_LONGEST_NAME = 100


def summarise(receipt: Receipt, kit: Kit, parts: Iterable[Sums], rates: Mapping[str, Rates] | None = None) -> Readout:
    """Compute all of a run's figures.

    `parts` has the subtotals of each chunk of cases, in order. `rates` replace the prices in the run's manifest.
    """
    sums = Sums({counts.id: ConfigurationSums() for counts in receipt.totals.configurations})
    for part in parts:
        sums.add(part)
    declared = {entry.id: entry for entry in receipt.manifest.configurations} if receipt.manifest else {}
    labels = {field.name: list(kit.expected_labels[field.name].values()) for field in kit.label_fields}
    withheld, repetitions = _why_no_intervals(receipt, kit), repetitions_of(receipt, kit)
    headline, formulas = table.headline_of(kit), table.formulas(kit, repetitions)
    planned = receipt.manifest.repetitions_by_case if receipt.manifest else {}
    plan, fewest = plan_of(kit, repetitions, planned), 1 if kit.settings.population else intervals.FEWEST_CASES
    summaries, details, figures, results = [], {}, {}, {}
    for counts in receipt.totals.configurations:
        own, stated = sums.configurations[counts.id], declared.get(counts.id, Configuration(counts.id))
        details[counts.id] = _detail(own, labels, counts_failures=counts_failed_requests(kit))
        summary = _summary(receipt, plan, counts, own, stated, (rates or {}).get(counts.id, stated.rates))
        found, metrics = table.evaluate(kit, formulas, receipt.totals, summary, details[counts.id])
        values = case_values(formulas[headline.name], plan, own.cells, own.earned)
        for name in set() if withheld else {ACCEPTANCE, headline.name} & formulas.keys():
            each = values if name == headline.name else case_values(formulas[name], plan, own.cells, own.earned)
            if found[name].value is not None:
                found[name] = found[name]._replace(interval=interval_of(formulas[name].measure, each, fewest))
        summary.interval = found[ACCEPTANCE].interval if ACCEPTANCE in found else None
        summary.metrics |= metrics
        summary.ranges = {name: _ends(figure) for name, figure in found.items() if figure.high}
        summaries.append(summary)
        figures[counts.id] = found
        results[counts.id] = Result(found[headline.name], values, plan.class_names, is_sample=not withheld)
    across = _across(kit, sums, list(results.values()), withheld)
    return Readout(summaries, details, figures, results, across, repetitions, headline, planned)


def _ends(figure: Figure) -> tuple[Fraction, Fraction]:
    low, high = (end.share or Fraction() for end in figure.ends)
    return low, high


def _across(kit: Kit, sums: Sums, results: list[Result], withheld: WhyNoIntervals | None) -> Across:
    """Find where a run's models disagree, and which cases none of them got right.

    The cases compared are those that at least two models ran or, in a run of one model, all that it ran.
    """
    rows = dict(zip(kit.cases, zip(*(own.cells for own in sums.configurations.values()), strict=True), strict=True))
    values = dict(zip(kit.cases, zip(*(result.cases for result in results), strict=True), strict=True))
    # Most cases go alike, so each distinct row is looked at once.
    fewest = min(len(results), 2)
    shared = {row for row in set(rows.values()) if sum(bool(cells.attempted) for cells in row) >= fewest}
    failing = {row for row in shared if not any(cells.accepted or cells.ungraded for cells in row)}
    differing = {row for row in set(values.values()) if len({value.merit for value in row} - {None}) > 1}
    compared = sum([row in shared for row in rows.values()])
    return Across(
        cases_compared=compared,
        cases_left_out=len(rows) - compared,
        disagreements=[case for case, row in values.items() if row in differing],
        never_accepted=[case for case, row in rows.items() if row in failing],
        same_wrong_answer={case: answer for case, answer in sums.same_wrong_answer.items() if rows[case] in shared},
        pair=_pair(list(kit.cases), *results) if len(results) == 2 else None,
        intervals_withheld=withheld,
        unjudged_fields=kit.unjudged,
    )


def _pair(case_ids: list[str], first: Result, second: Result) -> Pair:
    found = compare(first, second)
    return Pair(
        first_better=[case_ids[index] for index in cases_won(first, second)],
        second_better=[case_ids[index] for index in cases_won(second, first)],
        difference=Difference(found.difference or 0.0, found.interval) if found.interval else None,
    )


def nearest_rank(ordered: Sequence[float], percent: int) -> float:
    """A percentile by the nearest-rank method. It is computed in integers, since floats get some ranks wrong."""
    value = ordered[-(-percent * len(ordered) // 100) - 1]
    return int(value) if value == int(value) else value


def _summary(
    receipt: Receipt,
    plan: Plan,
    counts: ConfigurationCounts,
    sums: ConfigurationSums,
    stated: Configuration,
    rates: Rates | None,
) -> Summary:
    """Summarise one model's results, except for the interval, metrics and ranges, which `summarise` fills in."""
    kit = plan.kit
    failures, is_graded = sums.field_failures, bool(kit.graded_fields)
    unwrapping = Unwrapping(Ratio(sums.bare, counts.completed), sums.accepted_bare)
    if receipt.mode == DEMO:
        stated = replace(stated, model_id=None)  # authored outputs are credited to no model, asked for or served
    settled = sum(count for (_, name, _), count in sums.graders.items() if kit.fields_by_name[name].reads_reply)
    caveats = _caveats(counts, sums, stated) + Caveats(settled_by_grade=settled)
    graders = {grader.id: grader.name for grader in receipt.manifest.graders} if receipt.manifest else {}
    credits = Counter(sums.credits)
    parts = pooled((credit.parts, cases) for credit, cases in credits.items())
    with_score = sum(credit.score.of * cases for credit, cases in Counter(sums.earned).items())
    return Summary(
        **asdict(counts),
        model_id=stated.model_id,
        interval=None,
        cases=_consistency(sums.cells),
        classes=_by_class(plan, sums.cells),
        field_failures={field.name: failures[field.name] for field in kit.fields if field.name in failures},
        fields={field.name: Ratio(failures[field.name], counts.schema_pass.count) for field in kit.judged},
        confusions=[ConfusionCount(*key, count) for key, count in sorted(sums.confusions.items())],
        needs_review=sums.needs_review,
        latency_ms=_latency(sums),
        replies=Replies(sums.unfinished if sums.stated_endings else None),
        usage=sums.spending.tokens,
        cost=sums.spending.cost(rates, counts.task_acceptance.count),
        cost_basis=sums.spending.basis(rates),
        caveats=caveats,
        affected_cells={kind: getattr(caveats, kind) for kind in ("failed_transports", "cut_off", "altered")},
        class_notes=_class_notes(kit, sums, graders) if caveats != caveats.of_run else {},
        field_notes=_field_notes(kit, sums, graders),
        metrics=dict.fromkeys(_ALWAYS_IN_METRICS),
        ranges={},
        sets={field.name: _sum_of_sets(credits, index) for index, field in enumerate(kit.set_fields)},
        parts=Ratio(int(parts.total), parts.of) if parts.of else None,
        ungraded=caveats.ungraded if is_graded or kit.parser.marked_keys else None,
        unscored=counts.task_acceptance.of - caveats.failed_transports - with_score if is_graded else None,
        verdicts=_kind_of_verdicts(kit, counts),
        source=_source_counts(sums),
        unwrapping=unwrapping if unwraps(kit) else None,
        matches_differ=sums.matches_differ,
    )


def _caveats(counts: ConfigurationCounts, sums: ConfigurationSums, stated: Configuration) -> Caveats:
    return caveats_among(Counter(sums.cells).items()) + Caveats(
        missing_cells=counts.missing_cells,
        never_run=stated.never_run or 0,
        invalidated=stated.invalidated or 0,
        graded_by=tuple(counts.graded_by),
        served_as=_other_models(stated.model_id, sums) if stated.model_id else (),
    )


def _other_models(asked: str, sums: ConfigurationSums) -> tuple[str, ...]:
    """The models that the replies name, other than the one asked for. A router may use many, so the list is cut."""
    names = {model[:_LONGEST_NAME] for model, _ in sums.served if model and not is_same_model(asked, model)}
    others = sorted(names)
    return tuple(others) if len(others) <= _MOST_NAMED else (*others[:_MOST_NAMED], "…")


def _source_counts(sums: ConfigurationSums) -> SourceCounts | None:
    cases = Counter(sums.cells).items()
    accepted = sum(count * cells.source_accepted.bit_count() for cells, count in cases)
    unjudged = sum(count * (cells.accepted & ~cells.source_judged).bit_count() for cells, count in cases)
    has_verdicts = any(cells.source_judged for cells, _ in cases)
    return SourceCounts(accepted, len(sums.source_differs_on), unjudged) if has_verdicts else None


def _detail(sums: ConfigurationSums, labels: Mapping[str, list[str]], *, counts_failures: bool) -> Detail:
    # The sums hold only the missed labels, so every answer starts as a hit and the misses are then moved.
    pairs: dict[str, LabelPairs] = {name: Counter() for name in labels}
    for name, expected in labels.items():
        for (label, cells), cases in Counter(zip(expected, sums.cells, strict=True)).items():
            pairs[name][label, label] += cases * (cells.attempted if counts_failures else cells.replied).bit_count()
    for name, label, answered, _ in sums.missed_labels:
        pairs[name][label, label] -= 1
        pairs[name][label, answered] += 1
    undecided: dict[str, Counter[str]] = {name: Counter() for name in labels}
    for (name, label), count in sums.undecided_labels.items():
        pairs[name][label, label] -= count
        undecided[name][label] = count
    served = sorted(" · ".join(filter(None, names)) for names in sums.served if any(names))
    differing = list(dict.fromkeys(sums.source_differs_on))
    in_key = {name: set(expected) for name, expected in labels.items()}
    pairs = {name: +found for name, found in pairs.items()}
    return Detail(
        sums.cells,
        sums.credits,
        sums.earned,
        pairs,
        sums.missed_labels,
        undecided,
        sums.undecided,
        in_key,
        served,
        differing,
    )


def _sum_of_sets(credits: Counter[Credit], index: int) -> SetCounts:
    found = [(credit.sets[index], cases) for credit, cases in credits.items() if credit.sets]
    return sum((SetCounts(n * one.hits, n * one.extras, n * one.misses) for one, n in found), SetCounts())


def _kind_of_verdicts(kit: Kit, counts: ConfigurationCounts) -> Literal["recomputed", "recorded", "mixed"]:
    graded = [field.is_graded for field in kit.judged if field.name in kit.deciding]
    if all(graded):
        return "recorded"
    return "mixed" if any(graded) or counts.graded_by else "recomputed"


def _consistency(cases: list[Cells]) -> Consistency:
    """Count the cases that a model always, sometimes and never got right, leaving out those with no verdict."""
    judged = {cells: count for cells, count in Counter(cases).items() if cells.judged}
    always = sum(count for cells, count in judged.items() if not cells.has_failure)
    never = sum(count for cells, count in judged.items() if not cells.accepted)
    total = sum(judged.values())
    return Consistency(always, total - always - never, never, total)


def _by_class(plan: Plan, cases: list[Cells]) -> dict[str, ClassCounts]:
    classes: dict[str, ClassCounts] = {}
    for (name, repetitions, cells), count in Counter(zip(plan.class_names, plan.answers, cases, strict=True)).items():
        counts, ratio = classes.setdefault(name, ClassCounts(0, 0, 0)), cells.ratio
        counts.count += count * ratio.count
        counts.of += count * ratio.of
        counts.missing_cells += count * (repetitions - ratio.of)
    return classes


def _class_notes(kit: Kit, sums: ConfigurationSums, graders: Mapping[str, str]) -> dict[str, Caveats]:
    cases: dict[str, Counter[Cells]] = defaultdict(Counter)
    for case, cells in zip(kit.ordered_cases, sums.cells, strict=True):
        cases[case.class_name][cells] += 1
    graded = {(name, grader) for name, field, grader in sums.graders if field in kit.deciding}
    notes = {
        name: replace(caveats_among(found.items()), graded_by=_graders_of(name, graded, graders))
        for name, found in cases.items()
    }
    return {name: found for name, found in notes.items() if found != Caveats()}


def _field_notes(kit: Kit, sums: ConfigurationSums, graders: Mapping[str, str]) -> dict[str, Caveats]:
    graded = {(name, grader) for _, name, grader in sums.graders}
    notes = {
        field.name: Caveats(
            cut_off=sums.valid_but_cut_off,
            altered=sums.valid_but_altered,
            ungraded=sums.ungraded_fields[field.name],
            graded_by=_graders_of(field.name, graded, graders),
        )
        for field in kit.judged
    }
    return {name: found for name, found in notes.items() if found != Caveats()}


def _graders_of(graded: str, pairs: set[tuple[str, str]], graders: Mapping[str, str]) -> tuple[str, ...]:
    """Return the names of those who graded `graded`, which names a field or a class of cases.

    `pairs` holds (field or class, grader's ID), and `graders` maps each ID to its name, in the order to return.
    """
    return tuple(name for grader, name in graders.items() if (graded, grader) in pairs)


def _latency(sums: ConfigurationSums) -> Latency:
    values = sorted(sums.latencies)
    return Latency(
        median=nearest_rank(values, 50) if values else None,
        p95=nearest_rank(values, 95) if len(values) >= FEWEST_VALUES_FOR_P95 else None,
        max=nearest_rank(values, 100) if values else None,
        count=len(values),
        timeouts=sums.timeouts,
    )


def _why_no_intervals(receipt: Receipt, kit: Kit) -> WhyNoIntervals | None:
    """Why a run gets no confidence intervals, or None if it gets them."""
    if kit.settings.sampling == "authored":
        return "not_random"
    if receipt.mode == DEMO:
        return "demo"
    return "repeated_inputs" if len(set(kit.input_digests.values())) < _FEWEST_DISTINCT * len(kit.cases) else None
