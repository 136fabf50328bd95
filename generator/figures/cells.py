"""How one model did on each case, in a form small enough to keep for every run.

A cell is one answer that was asked for: one model, one case and one repetition.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache

from msgspec import Struct, structs

from generator.evidence.receipts.parts import CaseResults
from generator.evidence.records.values import Ratio
from generator.figures.caveats import Caveats


class Cells(Struct, frozen=True, cache_hash=True, gc=False):
    """The outcomes of one model's answers to one case.

    Each field is a bit mask with a bit for each repetition: `accepted=0b101` means that answers 1 and 3 were right.
    """

    attempted: int = 0
    accepted: int = 0
    ungraded: int = 0
    failed_transports: int = 0
    cut_off: int = 0
    altered: int = 0
    source_judged: int = 0  # by the tool that made the run
    source_accepted: int = 0

    def within(self, bits: int) -> "Cells":
        """Return a copy with only the repetitions whose bits are set in `bits`."""
        return Cells(*(own & bits for own in structs.astuple(self)))

    def decided(self, *, are_right: bool) -> "Cells":
        """Return a copy in which the undecided answers are all counted as right, or all as wrong."""
        return structs.replace(self, accepted=self.accepted | (self.ungraded * are_right), ungraded=0)

    @property
    def ratio(self) -> Ratio:
        return Ratio(self.accepted.bit_count(), self.attempted.bit_count())

    @property
    def replied(self) -> int:
        return self.attempted & ~self.failed_transports

    @property
    def judged(self) -> int:
        return self.attempted & ~self.ungraded

    @property
    def settled(self) -> int:
        """A bit mask of the answers that are known to be right or wrong, and so not missing, ungraded or lost."""
        return self.judged & ~self.failed_transports

    @property
    def has_failure(self) -> bool:
        return self.judged != self.accepted


def caveats_among(cases: Iterable[tuple[Cells, int]]) -> Caveats:
    """Count the failed requests and the cut-off, altered and ungraded answers.

    Each item of `cases` pairs the outcomes on a case with the number of cases that had those outcomes.
    """
    failed = cut_off = altered = ungraded = 0
    for cells, count in cases:
        failed += count * cells.failed_transports.bit_count()
        cut_off += count * cells.cut_off.bit_count()
        altered += count * cells.altered.bit_count()
        ungraded += count * cells.ungraded.bit_count()
    return Caveats(failed_transports=failed, cut_off=cut_off, altered=altered, ungraded=ungraded)


NOT_RUN = Cells()
# These repetitions have the same bit in every run. Any later one takes the next that is free in its case.
_BITS = {repetition: 1 << (repetition - 1) for repetition in range(1, 101)}
_shared = lru_cache(maxsize=4096)(Cells)  # most cases go alike, and then share one object


def cells_of(results: CaseResults, normal_stops: Collection[str]) -> dict[str, Cells]:
    """Return a dict from the ID of each model that ran this case to the outcomes of its answers."""
    bits: dict[int, int] = {}
    cells = {}
    for name, attempts in results.attempts.items():
        attempted = accepted = ungraded = lost = cut_off = altered = source_judged = source_accepted = 0
        for result in attempts:
            if result.decides:
                attempt, outcome = result.attempt, result.verdict.outcome
                repetition, ending = attempt.repetition, attempt.finish_reason
                bit = _BITS.get(repetition) or bits.setdefault(repetition, 1 << (len(_BITS) + len(bits)))
                attempted |= bit
                if outcome == "accepted":
                    accepted |= bit
                elif outcome == "ungraded":
                    ungraded |= bit
                if outcome == "transport":
                    lost |= bit
                elif ending is not None and ending not in normal_stops and not attempt.refusal:
                    cut_off |= bit
                if attempt.altered:
                    altered |= bit
                if attempt.source_pass is not None:
                    source_judged |= bit
                    source_accepted |= bit * attempt.source_pass
        cells[name] = _shared(attempted, accepted, ungraded, lost, cut_off, altered, source_judged, source_accepted)
    return cells
