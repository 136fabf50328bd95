"""The records that hold a run's figures. `readout --json` prints most of them. None means unavailable."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from generator.evidence.records.receipts import ConfigurationCounts
from generator.evidence.records.values import Ratio
from generator.evidence.records.verdicts import SetCounts
from generator.figures.caveats import Caveats, combined
from generator.figures.cells import Cells
from generator.figures.cost import Cost, CostBasis, Tokens
from generator.figures.credit import Credit, LabelPairs, MissedLabel
from generator.figures.figure import ACCEPTANCE, Figure, Interval, Measure
from generator.figures.results import Result

WhyNoIntervals = Literal["not_random", "demo", "repeated_inputs"]


class Consistency(Struct):
    """How many cases a model got right in every repetition, in only some, and in none."""

    always: int
    sometimes: int
    never: int
    of: int


class ClassCounts(Struct):
    count: int
    of: int
    missing_cells: int


class ConfusionCount(Struct):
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


class Unwrapping(Struct):
    bare: Ratio  # of the completed replies, those that parsed with no `fence` or `prose`
    accepted_bare: int  # the accepted cells among them


class SourceCounts(Struct, omit_defaults=True):
    """How the verdicts of the tool that made the run compare with the recomputed ones."""

    accepted: int
    differing: int
    unjudged: int = 0  # answers that we accept, and on which the source gave no verdict


class ShortSummary(ConfigurationCounts, kw_only=True):
    """One model's totals in a verified run: its counts of answers, and its metrics, latency, tokens and cost."""

    model_id: str | None  # None in a demo, and where it was not recorded
    interval: Interval | None
    cases: Consistency
    field_failures: dict[str, int]
    needs_review: int
    latency_ms: Latency
    replies: Replies
    usage: Tokens
    cost: Cost
    cost_basis: CostBasis
    caveats: Caveats  # of a figure that rests on all the verdicts
    affected_cells: dict[str, int]  # three of the caveats' counts, even when they are 0
    metrics: dict[str, Fraction | None]  # by the figure's name
    ranges: dict[str, tuple[Fraction, Fraction]]  # of the shares that undecided answers leave open, by name
    sets: dict[str, SetCounts]  # by field
    parts: Ratio | None
    ungraded: int | None
    unscored: int | None  # the ungraded cells, and those that lack a grade and fail on another field
    verdicts: Literal["recomputed", "recorded", "mixed"]
    source: SourceCounts | None
    unwrapping: Unwrapping | None
    matches_differ: int  # replies in which a pattern's first and last match disagree


class Summary(ShortSummary, kw_only=True):
    """A `ShortSummary` with the tables that grow with the kit, which evidence.json leaves out."""

    classes: dict[str, ClassCounts]
    fields: dict[str, Ratio]  # each judged field's failures, of the schema-valid responses
    confusions: list[ConfusionCount]
    class_notes: dict[str, Caveats]  # for the classes that have any, less the caveats of the whole run
    field_notes: dict[str, Caveats]  # likewise, among the schema-valid responses

    def class_caveats(self, name: str) -> Caveats:
        of_run = replace(self.caveats.of_run, missing_cells=self.classes[name].missing_cells)
        return of_run + self.class_notes[name] if name in self.class_notes else of_run

    def field_caveats(self, name: str) -> Caveats:
        """Return the caveats on how often the named field was wrong among the replies that passed the schema."""
        return self.caveats.of_run + self.field_notes.get(name, Caveats())

    def credit_caveats(self, fields: Iterable[str]) -> Caveats:
        """Return the caveats of a figure computed from only these fields, ignoring the grading of any other field."""
        own = combined(self.field_notes.get(name, Caveats()) for name in fields)
        return replace(self.caveats, ungraded=own.ungraded, graded_by=own.graded_by)


class Difference(Struct):
    mean: float
    interval: Interval


class Pair(Struct):
    first_better: list[str]
    second_better: list[str]
    difference: Difference | None


class Across(Struct):
    """How a run's models compare with each other, on the cases that at least two of them ran."""

    cases_compared: int
    cases_left_out: int
    disagreements: list[str]
    never_accepted: list[str]
    same_wrong_answer: dict[str, dict[str, str]]  # by case: each failed field's answer, as JSON
    pair: Pair | None
    intervals_withheld: WhyNoIntervals | None
    unjudged_fields: list[str]


class Detail(NamedTuple):
    """One model's case-by-case results in a run, which pages and comparisons need in addition to its totals."""

    cells: list[Cells]  # one for each case, in the kit's order
    credits: list[Credit]  # likewise
    earned: list[Credit]  # likewise, from the replies alone
    labels: dict[str, LabelPairs]  # by field
    missed_labels: list[MissedLabel]
    undecided_labels: dict[str, Counter[str]]  # by field and expected label: the answers that `labels` leaves out
    undecided: list[tuple[str, str, str]]  # a few undecided replies: the case's ID, its key as JSON, and the answer
    labels_in_key: dict[str, set[str]]  # by field, as JSON
    served: list[str]  # what providers said that they served
    source_differs_on: list[str]  # cases


class Readout(NamedTuple):
    """All the figures of one verified run, with the summaries and per-case results behind them."""

    configurations: list[Summary]
    details: dict[str, Detail]  # by configuration
    figures: dict[str, dict[str, Figure]]  # by configuration, then by name
    results: dict[str, Result]  # by configuration, in the headline measure
    across: Across
    repetitions: int
    headline: Measure
    repetitions_by_case: dict[str, int]  # for the cases that were planned another number of times

    @property
    def has_acceptance(self) -> bool:
        """Whether the run reports a share of right answers, which a kit of scores with no pass mark does not."""
        return ACCEPTANCE in self.figures[self.configurations[0].id]

    @property
    def has_undecided(self) -> bool:
        """Whether any answer still lacks a verdict or a score."""
        return any(summary.caveats.ungraded or summary.unscored for summary in self.configurations)

    def headline_of(self, configuration: str) -> Figure:
        return self.figures[configuration][self.headline.name]

    def summary_of(self, configuration: str) -> Summary:
        return next(summary for summary in self.configurations if summary.id == configuration)
