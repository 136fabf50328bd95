"""`compare` as a gate: each way in which a later run is worse than allowed, or cannot be shown not to be."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from generator.evidence.kits.kit import Kit
from generator.figures.cells import NOT_RUN, Cells
from generator.figures.comparison import Retest, Side
from generator.figures.figure import ACCEPTANCE, Measure
from generator.figures.records import Readout

Kind = Literal[
    "drop",
    "regressed",
    "configuration_gone",
    "cases_gone",
    "cells_gone",
    "ungraded",
    "open",
    "other_key",
    "other_grader",
    "withdrawn",
    "not_comparable",
]


class Bounds(NamedTuple):
    """How much worse the later run may be. Each bound holds for every configuration by itself."""

    max_drop: Decimal | None = None  # in percentage points
    max_regressed: int | None = None  # cases


class Breach(Struct):
    kind: Kind
    configuration: str = ""
    cases: tuple[str, ...] = ()
    figure: str = ""
    points: float | None = None  # by which the figure fell


def key_breach(before: Kit, after: Kit) -> Iterator[Breach]:
    """A looser key could hide any regression. New cases and reworded rationales cannot."""
    unrelated = {"revision": None, "publish": None, "population": None, "sampling": "fixed", "headline": ACCEPTANCE}
    old, new = (
        (replace(kit.settings, **unrelated), kit.hashes.schema, kit.files.get("checks.py")) for kit in (before, after)
    )
    shared = (case for case in before.ordered_cases if case.id in after.cases)
    changed = tuple(case.id for case in shared if case.expected != after.cases[case.id].expected)
    if changed or old != new:
        yield Breach("other_key", cases=changed)


def breaches(retest: Retest, before: Readout, after: Readout, bounds: Bounds) -> Iterator[Breach]:
    name, old, new = retest.after.id, _attempted(retest.before), _attempted(retest.after)
    asked_then, asked_now = retest.before.questions.inputs, retest.after.questions.inputs
    shared = {case: (old[case], new[case]) for case in old if case in new and asked_then[case] == asked_now[case]}
    # Fewer repetitions throughout hide nothing; fewer than were planned may.
    needed = {c: min(old[c].ratio.of, after.repetitions_by_case.get(c, after.repetitions)) for c in shared}
    found: dict[Kind, list[str]] = {
        "cases_gone": [case for case in old if case not in shared],
        "cells_gone": [case for case in shared if new[case].ratio.of < needed[case]],
        "ungraded": [case for case, (was, now) in shared.items() if was.ungraded or now.ungraded],
    }
    yield from (Breach(kind, name, tuple(cases)) for kind, cases in found.items() if cases)
    graders = [
        set(readout.summary_of(side.id).graded_by) for readout, side in ((before, retest.before), (after, retest.after))
    ]
    if all(graders) and graders[0] != graders[1]:  # a kinder judge could hide any regression
        yield Breach("other_grader", name)
    if bounds.max_regressed is not None:
        regressed = tuple(move.case_id for move in retest.regressed)
        in_doubt = [case for case, (was, now) in shared.items() if _may_hide_regression(was, now)]
        if len(regressed) > bounds.max_regressed:
            yield Breach("regressed", name, regressed)
        elif len({*regressed, *in_doubt}) > bounds.max_regressed:
            yield Breach("open", name, tuple(in_doubt))
    if bounds.max_drop is None or not shared:
        return
    drops: dict[str, Fraction | None] = {ACCEPTANCE: _drop_in_acceptance(shared)} if after.has_acceptance else {}
    for headline in {before.headline, after.headline}:
        if headline.name != ACCEPTANCE:
            was, now = _merit(before, retest.before, headline), _merit(after, retest.after, headline)
            drops[headline.name] = None if was is None or now is None or len(new) > len(shared) else was - now
    for figure, drop in sorted(drops.items()):
        if drop is None:
            yield Breach("not_comparable", name, figure=figure)
        elif 100 * drop > Fraction(bounds.max_drop):
            yield Breach("drop", name, figure=figure, points=float(100 * drop))


def _attempted(side: Side) -> dict[str, Cells]:
    return {case: cells for case, cells in zip(side.questions.inputs, side.cells, strict=True) if cells != NOT_RUN}


def _may_hide_regression(was: Cells, now: Cells) -> bool:
    """Whether the case would have regressed, had the later run's failed requests brought wrong answers."""
    fell = now.accepted.bit_count() * was.settled.bit_count() < was.accepted.bit_count() * now.judged.bit_count()
    return bool(now.failed_transports) and fell


def _drop_in_acceptance(shared: Mapping[str, tuple[Cells, Cells]]) -> Fraction:
    """Only the cases that both ran count, so that easy new cases cannot hide a fall."""
    was, now = (
        Fraction(sum(cells.ratio.count for cells in side), sum(cells.ratio.of for cells in side))
        for side in zip(*shared.values(), strict=True)
    )
    return was - now


def _merit(readout: Readout, side: Side, measure: Measure) -> Fraction | None:
    """From the exact value, since a figure's 28 digits could put it past a bound that it only meets."""
    value = readout.summary_of(side.id).metrics.get(measure.name)
    return None if value is None else measure.merit(value)
