"""What must be said wherever a figure is shown."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace


class Caveats(Struct, frozen=True, omit_defaults=True):
    """Each field is a count or a tuple of names, and is worded by the catalogue string `figure.<field>`.

    To add a caveat, add a field and its string, and give it a value in `readout._caveats`. It then goes with every
    figure of that model: in the terminal, on pages and badges, in citations and in evidence.json.
    """

    missing_cells: int = 0  # answers that were planned and never asked for
    failed_transports: int = 0  # answers that are lost because their last request failed
    failed_attempts: int = 0  # stands in for that where only a run's totals are known, and they include retries
    cut_off: int = 0
    altered: int = 0  # the text that was judged is another tool's, not the model's own
    ungraded: int = 0
    graded_by: tuple[str, ...] = ()

    def __add__(self, other: "Caveats") -> "Caveats":
        """The caveats of a figure that rests on both: counts are added, and each name is kept once."""
        sums = {kind: ours + getattr(other, kind) for kind, ours in asdict(self).items()}
        sums |= {kind: tuple(dict.fromkeys(names)) for kind, names in sums.items() if isinstance(names, tuple)}
        return Caveats(**sums)

    def __iter__(self):  # type: ignore[no-untyped-def]
        return iter(astuple(self))

    @property
    def counts(self) -> dict[str, int]:
        """The counts that are not 0, by field."""
        return {kind: value for kind, value in asdict(self).items() if isinstance(value, int) and value}

    @property
    def names(self) -> dict[str, tuple[str, ...]]:
        """The lists of names that are not empty, by field."""
        return {kind: value for kind, value in asdict(self).items() if isinstance(value, tuple) and value}

    @property
    def of_run(self) -> "Caveats":
        """Only the caveats about the run itself, for a figure that does not depend on how the answers were judged."""
        return replace(self, failed_transports=0, failed_attempts=0, cut_off=0, altered=0, ungraded=0, graded_by=())


def combined(each: Iterable[Caveats]) -> Caveats:
    return sum(each, Caveats())
