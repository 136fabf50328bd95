"""The pass-or-fail check of `compare`: finds where a later run is, or might be, worse than the limits allow."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from operator import sub
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from generator.evidence.kits.kit import Kit
from generator.evidence.problems import listed, refusal, shown
from generator.figures import table
from generator.figures.case_values import case_values, plan_of
from generator.figures.cells import Cells
from generator.figures.credit import Quotient, pooled
from generator.figures.figure import ACCEPTANCE
from generator.figures.records import Readout
from generator.figures.results import CaseValue
from generator.figures.retests import mean_of
from generator.figures.sums import counts_failed_requests

SOURCE = "source-acceptance"  # by the verdicts of the tool that made the run, where ours are recomputed

Kind = Literal[
    "drop",
    "regressed",
    "min",
    "open",
    "configuration_gone",
    "cases_gone",
    "other_key",
    "other_grader",
    "withdrawn",
    "not_comparable",
]


class Bounds(NamedTuple):
    """The limits of --max-drop, --max-regressed and --min. Each model of the later run must keep within them."""

    max_drop: Decimal | None = None  # in percentage points
    max_regressed: int | None = None  # cases
    floors: Mapping[str, Decimal] = {}  # by figure: its worst allowed value, in its own units

    @property
    def limit_falls(self) -> bool:
        return self.max_drop is not None or self.max_regressed is not None


# By figure and case: the number of answers that are undecided in both runs, and have the same output in both.
Repeated = Mapping[tuple[str, str], int]


class Breach(Struct):
    """One reason why `compare` fails the later run, such as a figure that dropped too far."""

    kind: Kind
    configuration: str = ""
    cases: tuple[str, ...] = ()
    figure: str = ""
    points: float | None = None  # by which the figure fell
    bound: str = ""  # the option that is breached, or that open answers could breach


class Candidate:
    """One model's results in one of the two runs that are being compared."""

    def __init__(self, kit: Kit, readout: Readout, configuration: str) -> None:
        self.kit, self.id = kit, configuration
        self.headline = readout.headline.name
        self.summary = readout.summary_of(configuration)
        self.formulas = table.formulas(kit, readout.repetitions)
        if self.summary.source and ACCEPTANCE in self.formulas:
            self.formulas[SOURCE] = self.formulas[ACCEPTANCE]
        self._detail = readout.details[configuration]
        self._plan = plan_of(kit, readout.repetitions, readout.repetitions_by_case)
        self.asked = [case for case, cells in zip(kit.cases, self._detail.cells, strict=True) if cells.attempted]

    def values(self, figure: str, repeated: Repeated, *, if_undecided_are_right: bool = False) -> dict[str, CaseValue]:
        """Return a dict from case ID to this model's value on that case, for the named figure.

        `repeated` counts undecided answers that are the same in both runs. They cannot be worse, so they are left out.
        """
        cells, kind = self._detail.cells, ACCEPTANCE if figure.startswith("pass-") else figure
        left_out = [repeated.get((kind, case), 0) for case in self.kit.cases]
        plan = self._plan._replace(answers=list(map(sub, self._plan.answers, left_out)))
        if figure == SOURCE:
            cells = [Cells(own.source_judged, own.source_accepted).within(own.replied) for own in cells]
        elif if_undecided_are_right:
            cells = [own.decided(are_right=True) for own in map(_without_undecided, cells, left_out)]
        values = case_values(self.formulas[figure], plan, cells, self._detail.earned)
        return dict(zip(self.kit.cases, values, strict=True))

    def merit(self, figure: str, values: Mapping[str, CaseValue], *, at_worst: bool = False) -> Fraction | None:
        """Combine the cases' `values` into the named figure, rescaled from 0 (worst) to 1 (best).

        Answers that have no verdict are left out or, with `at_worst`, are counted as badly as possible.
        """
        formula = self.formulas[figure]
        if formula.summed:  # macro-F1, for which an open answer is at worst a miss
            field, labels = self.kit.fields_by_name[formula.measure.subject], self._detail.labels
            pairs = labels[field.name].copy()
            for case, cells in zip(self.kit.ordered_cases, self._detail.cells, strict=True):
                missed = values[case.id].open if at_worst and case.id in values else 0
                # The labels of an older kit already count each failed request as a miss.
                counted = cells.failed_transports.bit_count() * counts_failed_requests(self.kit)
                pairs[self.kit.expected_labels[field.name][case.id], None] += missed - counted
            return formula.summed(self._detail._replace(labels=labels | {field.name: +pairs})).value
        each = Counter(value.extremes[0] if at_worst else value.known or Quotient() for value in values.values())
        total = pooled(each.items()).value
        return None if total is None else formula.measure.merit(total)


def _without_undecided(cells: Cells, count: int) -> Cells:
    kept = cells.ungraded
    for _ in range(count):
        kept &= kept - 1  # clears the lowest bit
    return cells.within(kept | ~cells.ungraded)


def key_breach(before: Kit, after: Kit) -> Iterator[Breach]:
    """Yield a breach if the two kits differ in their scoring rules, or in the expected answer of a shared case.

    Looser scoring could hide any regression.
    """
    unrelated = {"revision": None, "publish": None, "population": None, "sampling": "fixed", "headline": ACCEPTANCE}
    old, new = (
        (replace(kit.settings, **unrelated), kit.hashes.schema, kit.files.get("checks.py")) for kit in (before, after)
    )
    shared = (case for case in before.ordered_cases if case.id in after.cases)
    changed = tuple(case.id for case in shared if case.expected != after.cases[case.id].expected)
    if changed or old != new:
        yield Breach("other_key", cases=changed)


def score_figures(kit: Kit) -> list[str]:
    return [f"score-{name}" for name, rule in kit.settings.rules.items() if rule.range]


def breaches(before: Candidate, after: Candidate, bounds: Bounds, repeated: Repeated) -> Iterator[Breach]:
    """Yield each way in which a model got worse than `bounds` allow between two runs.

    Only the earlier run's cases count, because new easy ones could hide a fall.
    """
    asked_then, asked_now = before.kit.input_digests, after.kit.input_digests
    shared = {case: None for case in before.asked if asked_then[case] == asked_now.get(case)}
    if gone := tuple(case for case in before.asked if case not in shared):
        yield Breach("cases_gone", after.id, gone)
    graders = [set(side.summary.graded_by) for side in (before, after)]
    if all(graders) and graders[0] != graders[1]:  # a kinder judge could hide any regression
        yield Breach("other_grader", after.id)
    leading = [before.headline, after.headline, ACCEPTANCE]
    if any(side.summary.source and side.summary.source.differing for side in (before, after)):
        leading.append(SOURCE)
    for figure in dict.fromkeys([*leading, *score_figures(after.kit)]) if shared else ():
        if figure in before.formulas and figure in after.formulas:
            # A judge's scores move a little on many cases, so --max-regressed ignores all but the leading figures.
            own = bounds if figure in leading else bounds._replace(max_regressed=None)
            yield from _falls(before, after, figure, shared, own, repeated)


def _falls(
    before: Candidate, after: Candidate, figure: str, cases: Collection[str], bounds: Bounds, repeated: Repeated
) -> Iterator[Breach]:
    """Yield the breaches of --max-drop and --max-regressed in one figure.

    A breach has the kind `open` if it depends on answers that have no verdict. An earlier answer that is undecided may
    have been right, but an earlier failed request gives nothing to fall from.
    """
    if not bounds.limit_falls:
        return
    was, now = before.values(figure, repeated), after.values(figure, repeated)
    at_best = before.values(figure, repeated, if_undecided_are_right=True)
    measure, name = after.formulas[figure].measure, after.id
    possible = [case for case in cases if at_best[case].known]
    certain = [case for case in possible if was[case].known and now[case].known]
    has_other_cases = measure.pooling == "labels" and len(after.asked) > len(cases)
    if not certain or (figure == after.headline and has_other_cases):
        yield Breach("not_comparable", name, figure=figure)
        return

    def fell(earlier: Quotient | None, later: Quotient | None) -> bool:
        return bool(earlier and later and measure.merit(mean_of(later)) < measure.merit(mean_of(earlier)))

    if bounds.max_regressed is not None:
        regressed = {case: None for case in certain if fell(was[case].known, now[case].known)}
        in_doubt = [c for c in possible if c not in regressed and fell(at_best[c].known, now[c].extremes[0])]
        if len(regressed) > bounds.max_regressed:
            yield Breach("regressed", name, tuple(regressed), figure, bound="--max-regressed")
        elif len(regressed) + len(in_doubt) > bounds.max_regressed:
            yield Breach("open", name, tuple(in_doubt), figure, bound="--max-regressed")

    def drop(earlier: Mapping[str, CaseValue], among: list[str], *, at_worst: bool) -> Fraction:
        old = before.merit(figure, {case: earlier[case] for case in among})
        new = after.merit(figure, {case: now[case] for case in among}, at_worst=at_worst)
        return Fraction() if old is None else 100 * (old - (new or 0))

    if bounds.max_drop is not None and (most := drop(at_best, possible, at_worst=True)) > bounds.max_drop:
        if (points := drop(was, certain, at_worst=False)) > bounds.max_drop:
            changes = {case: (now[case].merit or 0) - (was[case].merit or 0) for case in certain}
            worst = sorted((case for case in certain if changes[case] < 0), key=changes.__getitem__)
            yield Breach("drop", name, tuple(worst), figure, float(points), "--max-drop")
        else:
            still_open = tuple(case for case in possible if was[case].open or now[case].open)
            yield Breach("open", name, still_open, figure, float(most), "--max-drop")


def below_floors(after: Candidate, floors: Mapping[str, Decimal]) -> Iterator[Breach]:
    """Yield a breach for each figure that is, or could turn out to be, worse than its limit in --min.

    For a figure in which lower is better, the limit is the highest value that is allowed.
    """
    for figure, floor in floors.items():
        if figure not in after.formulas:
            cause = f"the later run has no figure {shown(figure)} that --min can check"
            raise refusal("--min", "", cause, f"Use one of {listed(after.formulas, 20)}.", "missing")
        measure, values = after.formulas[figure].measure, after.values(figure, {})
        least = measure.merit(Fraction(floor))
        if not 0 <= least <= 1:
            cause = f"{figure} runs from {float(measure.low):g} to {float(measure.high):g}, and cannot be {floor}"
            raise refusal("--min", "", cause, "Give a value in that range. A share may be written like 80%.", "shape")
        if (known := after.merit(figure, values)) is not None and known < least:
            yield Breach("min", after.id, figure=figure, bound="--min")
        elif (after.merit(figure, values, at_worst=True) or 0) < least:
            still_open = tuple(case for case, value in values.items() if value.open)
            yield Breach("open", after.id, still_open, figure, bound="--min")
