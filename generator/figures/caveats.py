"""The caveats that go with a figure wherever it is shown, such as missing answers and failed requests."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict, replace

from generator.evidence.records.receipts import ConfigurationCounts


class Caveats(Struct, frozen=True, omit_defaults=True):
    """A figure's caveats. Each field is a count or a tuple of names, worded by the string `figure.<field>`.

    To add a caveat, add a field and its string, and give it a value in `readout._caveats`. It then goes with every
    figure of that model: in the terminal, on pages and badges, in citations and in evidence.json.
    """

    missing_cells: int = 0  # answers that were planned and never asked for
    never_run: int = 0  # answers that another tool planned, and that its log lacks
    invalidated: int = 0  # answers that another tool's log marks as invalid
    failed_transports: int = 0  # answers that are lost because their last request failed
    failed_attempts: int = 0  # failed requests, even if retried; used where only a run's totals are known
    cut_off: int = 0
    altered: int = 0  # the text that was judged is another tool's, not the model's own
    ungraded: int = 0
    settled_by_grade: int = 0  # answers that a rule left undecided, and a grade then decided
    cases_left_out: int = 0  # cases that have too few verdicts for this figure
    graded_by: tuple[str, ...] = ()
    served_as: tuple[str, ...] = ()  # models that answered in place of the one that was asked for

    def __add__(self, other: "Caveats") -> "Caveats":
        """Combine two figures' caveats: counts are added, and each name is kept once."""
        sums = {kind: ours + getattr(other, kind) for kind, ours in asdict(self).items()}
        sums |= {kind: tuple(dict.fromkeys(names)) for kind, names in sums.items() if isinstance(names, tuple)}
        return Caveats(**sums)

    @property
    def counts(self) -> dict[str, int]:
        """A dict from the name of each counted caveat, such as `cut_off`, to its count. Zeros are left out."""
        return {kind: value for kind, value in asdict(self).items() if isinstance(value, int) and value}

    @property
    def names(self) -> dict[str, tuple[str, ...]]:
        """A dict from each caveat that lists names, such as `graded_by`, to the names. Empty ones are left out."""
        return {kind: value for kind, value in asdict(self).items() if isinstance(value, tuple) and value}

    @property
    def of_run(self) -> "Caveats":
        """A copy with only the caveats that apply to every figure of the model, such as missing answers.

        Those about failed requests, cut-off or altered replies, and grading are cleared.
        """
        of_requests = replace(self, failed_transports=0, failed_attempts=0, cut_off=0, altered=0)
        return replace(of_requests, ungraded=0, settled_by_grade=0, graded_by=())


def recorded_caveats(counts: ConfigurationCounts) -> Caveats:
    """Return a model's caveats from a receipt's totals alone.

    The totals do not say which failed requests a retry made up for, so a model with retries gets `failed_attempts`.
    """
    caveats = Caveats(counts.missing_cells, ungraded=counts.outcomes.ungraded, graded_by=tuple(counts.graded_by))
    if counts.retries:
        return replace(caveats, failed_attempts=counts.failed_transports)
    return replace(caveats, failed_transports=counts.failed_transports)


def combined(each: Iterable[Caveats]) -> Caveats:
    return sum(each, Caveats())
