"""A readout's records. As JSON they are what `readout --json` prints, with null for what is unavailable."""

from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from generator.evidence.records.receipts import ConfigurationCounts
from generator.evidence.records.values import Ratio
from generator.evidence.records.verdicts import SetCounts
from generator.figures.cells import Cells
from generator.figures.cost import Cost, CostBasis, Tokens
from generator.figures.metrics import LabelPairs

Interval = tuple[float, float]
WhyNoIntervals = Literal["not_random", "demo", "missing_cells", "repeated_inputs", "ungraded"]


class Consistency(Struct):
    """Cases by how many of their cells were accepted."""

    always: int
    sometimes: int
    never: int
    of: int


class ClassCounts(Struct):
    count: int
    of: int
    missing_cells: int


class Confusion(Struct):
    field: str
    expected: str  # as JSON; empty for an absent value
    answered: str
    count: int


class Latency(Struct):
    median: float | None
    p95: float | None
    max: float | None
    count: int
    timeouts: int


class Replies(Struct):
    unfinished: int | None  # refused or cut off; None if no reply says how it ended


class AffectedCells(Struct):
    """Cells whose outcome says less about the model than the others do."""

    failed_transports: int
    cut_off: int
    altered: int  # another tool changed the text, and the model's own is lost


class Notes(Struct, omit_defaults=True):
    """What qualifies the figures of one class or one field. Each count is of cells."""

    failed_transports: int = 0
    cut_off: int = 0
    altered: int = 0
    ungraded: int = 0
    graded_by: tuple[str, ...] = ()  # names


class Unwrapping(Struct):
    bare: Ratio  # of the completed replies, those that parsed with no `fence` or `prose`
    accepted_bare: int  # the accepted cells among them


class SourceCounts(Struct):
    """The verdicts of the tool that made the run, against ours."""

    accepted: int
    differing: int


class Summary(ConfigurationCounts, kw_only=True):
    """One configuration of a verified receipt: its counts, and all that is derived from its attempts."""

    model_id: str | None  # None in a demo, and where it was not recorded
    interval: Interval | None
    cases: Consistency
    classes: dict[str, ClassCounts]
    field_failures: dict[str, int]
    fields: dict[str, Ratio]  # each judged field's failures, of the schema-valid responses
    confusions: list[Confusion]
    needs_review: int
    latency_ms: Latency
    replies: Replies
    usage: Tokens
    cost: Cost
    cost_basis: CostBasis
    affected_cells: AffectedCells
    class_notes: dict[str, Notes]  # of those that have any
    field_notes: dict[str, Notes]  # likewise, among the schema-valid responses
    metrics: dict[str, Fraction | None]  # by the figure's name
    sets: dict[str, SetCounts]  # by field
    parts: Ratio | None
    ungraded: int | None
    unscored: int | None  # the ungraded cells, and those that lack a grade and fail on another field
    verdicts: Literal["recomputed", "recorded", "mixed"]
    source: SourceCounts | None
    unwrapping: Unwrapping | None
    matches_differ: int  # replies in which a pattern's first and last match disagree


class Difference(Struct):
    mean: float
    interval: Interval


class Pair(Struct):
    first_better: list[str]
    second_better: list[str]
    difference: Difference | None


class Across(Struct):
    """What compares the configurations, on the cases that at least two ran, or the only one."""

    cases_compared: int
    cases_left_out: int
    disagreements: list[str]
    never_accepted: list[str]
    same_wrong_answer: dict[str, dict[str, str]]  # by case: each failed field's answer, as JSON
    pair: Pair | None
    intervals_withheld: WhyNoIntervals | None
    unjudged_fields: list[str]


class Detail(NamedTuple):
    """What pages and comparisons need of a configuration beyond its summary."""

    cells: list[Cells]  # one for each case, in the kit's order
    labels: dict[str, LabelPairs]  # by field
    served: list[str]  # what providers said that they served
    source_differs_on: list[str]  # cases


class Readout(NamedTuple):
    configurations: list[Summary]
    details: dict[str, Detail]  # by configuration
    across: Across
    repetitions: int
    headline: str  # the name of the figure that leads
    repetitions_by_case: dict[str, int]  # for the cases that were planned another number of times

    def summary_of(self, configuration: str) -> Summary:
        return next(summary for summary in self.configurations if summary.id == configuration)
