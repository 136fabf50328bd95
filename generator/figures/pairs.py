"""How the configurations of one run compare, case by case: where they differ, and each one's lead over another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from generator.evidence.kits.kit import Kit
from generator.figures import intervals
from generator.figures.caveats import Caveats
from generator.figures.cells import Cells, advantage, caveats_among, share, sum_of_shares
from generator.figures.figure import ACCEPTANCE, Figure, Measure, as_decimal
from generator.figures.records import Across, Difference, Pair, Readout, Summary, WhyNoIntervals
from generator.figures.sums import Sums
from generator.figures.table import awaits_grades


class HeadToHead(NamedTuple):
    """Two configurations of one run, on the cells that both ran."""

    cells: int
    lead: int  # accepted cells: the first's less the second's
    cases: int
    wins: int  # cases on which the first had more cells accepted
    losses: int
    caveats: Caveats = Caveats()  # of both sides together


class Lead(NamedTuple):
    """The two figures of one configuration against another, both by acceptance."""

    points: Figure
    wins: Figure


def head_to_head(first: Sequence[Cells], second: Sequence[Cells]) -> HeadToHead:
    cells = lead = cases = wins = losses = 0
    shared = []
    for (ours, theirs), count in Counter(zip(first, second, strict=True)).items():
        if both := ours.attempted & theirs.attempted:
            cases += count
            cells += count * both.bit_count()
            lead += count * ((ours.accepted & both).bit_count() - (theirs.accepted & both).bit_count())
            wins += count * (advantage(ours, theirs) > 0)
            losses += count * (advantage(ours, theirs) < 0)
            shared += [(ours.within(both), count), (theirs.within(both), count)]
    return HeadToHead(cells, lead, cases, wins, losses, caveats_among(shared))


def lead_of(first: Summary, second: Summary, result: HeadToHead) -> Lead:
    """There are too many pairs for these figures to be made with the others."""
    planned = first.task_acceptance.of + first.missing_cells
    graders = Caveats(graded_by=first.caveats.graded_by) + Caveats(graded_by=second.caveats.graded_by)
    of_run = replace(first.caveats.of_run + second.caveats.of_run, missing_cells=planned - result.cells)
    caveats, is_waiting = of_run + result.caveats + graders, awaits_grades(first) or awaits_grades(second)

    def figure(measure: Measure, value: Decimal | None, of: int | None) -> Figure:
        return Figure(first.id, measure, None if is_waiting else value, of, caveats, None, second.id, is_waiting)

    points = as_decimal(Fraction(100 * result.lead, result.cells)) if result.cells else None
    wins = Decimal(result.wins) if result.cases else None
    return Lead(
        figure(Measure("lead-over", "points", "own", second.id), points, None),
        figure(Measure("wins-over", "ratio", "own", second.id), wins, result.cases),
    )


def leads(readout: Readout) -> list[Lead]:
    """The lead of each configuration over the next, in order of acceptance. A kit in which nothing fails has none."""
    if not readout.has_acceptance:
        return []
    details = readout.details
    ranked = sorted(readout.configurations, key=lambda summary: -(readout.figures[summary.id][ACCEPTANCE].share or 0))
    return [
        lead_of(first, second, head_to_head(details[first.id].cells, details[second.id].cells))
        for first, second in pairwise(ranked)
    ]


def compare_configurations(kit: Kit, sums: Sums, withheld: WhyNoIntervals | None) -> Across:
    """A case is compared if at least two configurations ran it, or if the run has only one."""
    columns = [own.cells for own in sums.configurations.values()]
    rows = dict(zip(kit.cases, zip(*columns, strict=True), strict=True))
    # Most cases go alike, so each distinct row is looked at once.
    fewest = min(len(columns), 2)
    shared = {row for row in set(rows.values()) if sum(bool(cells.attempted) for cells in row) >= fewest}
    differing = {row for row in shared if _disagree(row)}
    failing = {row for row in shared if not any(cells.accepted or cells.ungraded for cells in row)}
    compared = sum([row in shared for row in rows.values()])
    disagreements = [case for case, row in rows.items() if row in differing]
    pair = None
    if len(columns) == 2:
        pair = Pair(
            first_better=[case for case in disagreements if advantage(*rows[case]) > 0],
            second_better=[case for case in disagreements if advantage(*rows[case]) < 0],
            difference=None if withheld else _difference(*columns),
        )
    return Across(
        cases_compared=compared,
        cases_left_out=len(rows) - compared,
        disagreements=disagreements,
        never_accepted=[case for case, row in rows.items() if row in failing],
        same_wrong_answer={case: answer for case, answer in sums.same_wrong_answer.items() if rows[case] in shared},
        pair=pair,
        intervals_withheld=withheld,
        unjudged_fields=kit.unjudged,
    )


def _disagree(each: Iterable[Cells]) -> bool:
    """Whether some configuration did better on this case than another."""
    distinct = set(each)
    return len(distinct) > 1 and any(advantage(first, second) for first in distinct for second in distinct)


def _difference(first: Sequence[Cells], second: Sequence[Cells]) -> Difference | None:
    """The mean difference in acceptance, with its interval. Both must have run every case."""
    if len(first) < intervals.FEWEST_CASES_FOR_DIFFERENCE:
        return None
    shares = {cells: float(share(cells)) for cells in {*first, *second}}
    differences = [shares[ours] - shares[theirs] for ours, theirs in zip(first, second, strict=True)]
    mean = (sum_of_shares(first) - sum_of_shares(second)) / len(first)
    return Difference(float(mean), intervals.difference_interval(differences))
