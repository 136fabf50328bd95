"""The readout of one verified receipt, from the sums of its parts."""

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
from generator.figures import intervals, metrics
from generator.figures.agreement import compare_configurations
from generator.figures.caveats import Caveats
from generator.figures.cells import Cells, caveats_among, sum_of_shares
from generator.figures.metrics import LabelPairs
from generator.figures.records import (
    ClassCounts,
    Confusion,
    Consistency,
    Detail,
    Latency,
    Readout,
    Replies,
    SourceCounts,
    Summary,
    Unwrapping,
    WhyNoIntervals,
)
from generator.figures.sums import ConfigurationSums, Sums

FEWEST_VALUES_FOR_P95 = 20  # below this it is only the maximum


def summarise(receipt: Receipt, kit: Kit, parts: Iterable[Sums], rates: Mapping[str, Rates] | None = None) -> Readout:
    """`parts` are a `Summer`'s, in order. `rates`, by configuration, stand in for the manifest's."""
    sums = Sums({counts.id: ConfigurationSums() for counts in receipt.totals.configurations})
    for part in parts:
        sums.add(part)
    declared = {entry.id: entry for entry in receipt.manifest.configurations} if receipt.manifest else {}
    labels = {field.name: metrics.expected_labels(kit, field) for field in kit.label_fields}
    withheld = _why_no_intervals(receipt, kit)
    summaries, details = [], {}
    for counts in receipt.totals.configurations:
        own, entry = sums.configurations[counts.id], declared.get(counts.id, Configuration(counts.id))
        detail = details[counts.id] = _detail(own, labels)
        summary = _summary(receipt, kit, counts, own, (rates or {}).get(counts.id, entry.rates))
        summary.model_id = None if receipt.mode == DEMO else entry.model_id
        if not withheld:
            summary.interval = intervals.acceptance_interval(sum_of_shares(own.cells), len(kit.cases))
        for name, pairs in detail.labels.items():
            summary.metrics[f"macro-f1-{name}"] = metrics.macro_f1(pairs, set(labels[name]))
        summaries.append(summary)
    across = compare_configurations(kit, sums, withheld)
    by_case = receipt.manifest.repetitions_by_case if receipt.manifest else {}
    return Readout(summaries, details, across, repetitions_of(receipt, kit), kit.settings.headline, by_case)


def nearest_rank(ordered: Sequence[float], percent: int) -> float:
    value = ordered[-(-percent * len(ordered) // 100) - 1]
    return int(value) if value == int(value) else value


def _summary(
    receipt: Receipt, kit: Kit, counts: ConfigurationCounts, sums: ConfigurationSums, rates: Rates | None
) -> Summary:
    """Less what `summarise` knows of the whole run."""
    failures, is_graded = sums.field_failures, any(field.is_graded for field in kit.fields)
    unwrapping = Unwrapping(Ratio(sums.bare, counts.completed), sums.accepted_bare)
    caveats = _caveats(receipt, counts, sums)
    graders = {grader.id: grader.name for grader in receipt.manifest.graders} if receipt.manifest else {}
    return Summary(
        **asdict(counts),
        model_id=None,
        interval=None,
        cases=_consistency(sums.cells),
        classes=_by_class(receipt, kit, sums.cells),
        field_failures={field.name: failures[field.name] for field in kit.fields if field.name in failures},
        fields={field.name: Ratio(failures[field.name], counts.schema_pass.count) for field in kit.judged},
        confusions=[Confusion(*key, count) for key, count in sorted(sums.confusions.items())],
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
        metrics=_metrics(kit, sums),
        sets=sums.sets(kit),
        parts=sums.parts if sums.parts.of else None,
        ungraded=caveats.ungraded if is_graded else None,
        unscored=counts.task_acceptance.of - sums.with_score if is_graded else None,
        verdicts=_kind_of_verdicts(kit, counts),
        source=SourceCounts(sums.source_accepted, len(sums.source_differs_on)) if sums.with_source_verdict else None,
        unwrapping=unwrapping if metrics.unwraps(kit) else None,
        matches_differ=sums.matches_differ,
    )


def _caveats(receipt: Receipt, counts: ConfigurationCounts, sums: ConfigurationSums) -> Caveats:
    of_answers = caveats_among(Counter(sums.cells).items())
    return of_answers + Caveats(missing_cells=counts.missing_cells, graded_by=tuple(counts.graded_by))


def _detail(sums: ConfigurationSums, labels: Mapping[str, list[str]]) -> Detail:
    pairs: dict[str, LabelPairs] = {name: Counter() for name in labels}
    for name, expected in labels.items():
        for (label, cells), cases in Counter(zip(expected, sums.cells, strict=True)).items():
            pairs[name][label, label] += cases * cells.attempted.bit_count()
    for (name, label, answered), count in sums.missed_labels.items():
        pairs[name][label, label] -= count
        pairs[name][label, answered] += count
    served = sorted(" · ".join(filter(None, names)) for names in sums.served if any(names))
    differing = list(dict.fromkeys(sums.source_differs_on))
    return Detail(sums.cells, {name: +found for name, found in pairs.items()}, served, differing)


def _metrics(kit: Kit, sums: ConfigurationSums) -> dict[str, Fraction | None]:
    sets = sums.sets(kit)
    pooled = metrics.pooled(sets)
    return {
        "precision": metrics.quotient(pooled.hits, pooled.hits + pooled.extras),
        "recall": metrics.quotient(pooled.hits, pooled.hits + pooled.misses),
        "f1": metrics.f1(pooled),
        "score": metrics.quotient(sums.score, sums.with_score),
    } | {f"f1-{name}": metrics.f1(counts) for name, counts in sets.items()}


def _kind_of_verdicts(kit: Kit, counts: ConfigurationCounts) -> Literal["recomputed", "recorded", "mixed"]:
    graded = [field.is_graded for field in kit.judged]
    if all(graded):
        return "recorded"
    return "mixed" if any(graded) or counts.graded_by else "recomputed"


def _consistency(cases: list[Cells]) -> Consistency:
    """A case whose cells are all ungraded is in none of the three."""
    judged = {cells: count for cells, count in Counter(cases).items() if cells.judged}
    always = sum(count for cells, count in judged.items() if not cells.has_failure)
    never = sum(count for cells, count in judged.items() if not cells.accepted)
    total = sum(judged.values())
    return Consistency(always, total - always - never, never, total)


def _by_class(receipt: Receipt, kit: Kit, cases: list[Cells]) -> dict[str, ClassCounts]:
    classes: dict[str, ClassCounts] = {}
    usual, by_case = repetitions_of(receipt, kit), receipt.manifest.repetitions_by_case if receipt.manifest else {}
    kinds = [(case.class_name, by_case.get(case.id, usual)) for case in kit.ordered_cases]
    for ((name, repetitions), cells), count in Counter(zip(kinds, cases, strict=True)).items():
        counts, ratio = classes.setdefault(name, ClassCounts(0, 0, 0)), cells.ratio
        counts.count += count * ratio.count
        counts.of += count * ratio.of
        counts.missing_cells += count * (repetitions - ratio.of)
    return classes


def _class_notes(kit: Kit, sums: ConfigurationSums, graders: Mapping[str, str]) -> dict[str, Caveats]:
    cases: dict[str, Counter[Cells]] = defaultdict(Counter)
    for case, cells in zip(kit.ordered_cases, sums.cells, strict=True):
        cases[case.class_name][cells] += 1
    graded = {(name, grader) for name, _, grader in sums.graders}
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
    """The names of those who graded a class or a field, in the manifest's order."""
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
    if not kit.settings.population:
        return "not_random"
    if receipt.mode == DEMO:
        return "demo"
    if receipt.totals.missing_cells:
        return "missing_cells"
    if receipt.totals.outcomes.ungraded:
        return "ungraded"
    return "repeated_inputs" if len(set(kit.input_digests.values())) < len(kit.cases) else None
