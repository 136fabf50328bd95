"""Where the configurations of one run agree and differ, case by case."""

from collections.abc import Sequence

from generator.evidence.kits.kit import Kit
from generator.figures import intervals
from generator.figures.cells import Cells, advantage, disagree, share, sum_of_shares
from generator.figures.records import Across, Difference, Pair, WhyNoIntervals
from generator.figures.sums import Sums


def compare_configurations(kit: Kit, sums: Sums, withheld: WhyNoIntervals | None) -> Across:
    """A case counts by the configurations that ran it, if two did or the run has only one."""
    columns = [own.cells for own in sums.configurations.values()]
    rows = dict(zip(kit.cases, zip(*columns, strict=True), strict=True))
    # Most cases go alike, so each way of going is looked at once.
    fewest = min(len(columns), 2)
    shared = {row for row in set(rows.values()) if sum(bool(cells.attempted) for cells in row) >= fewest}
    differing = {row for row in shared if disagree(row)}
    failing = {row for row in shared if not any(cells.accepted or cells.ungraded for cells in row)}
    compared = sum([row in shared for row in rows.values()])
    disagreements = [case for case, row in rows.items() if row in differing]
    pair = None
    if len(columns) == 2:
        pair = Pair(
            first_better=[case for case in disagreements if advantage(*rows[case]) > 0],
            second_better=[case for case in disagreements if advantage(*rows[case]) < 0],
            difference=None if withheld else difference(*columns),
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


def difference(first: Sequence[Cells], second: Sequence[Cells]) -> Difference | None:
    """The mean difference in acceptance, with its interval. Both must have run every case."""
    if len(first) < intervals.FEWEST_CASES_FOR_DIFFERENCE:
        return None
    shares = {cells: float(share(cells)) for cells in {*first, *second}}
    differences = [shares[ours] - shares[theirs] for ours, theirs in zip(first, second, strict=True)]
    mean = (sum_of_shares(first) - sum_of_shares(second)) / len(first)
    return Difference(float(mean), intervals.difference_interval(differences))
