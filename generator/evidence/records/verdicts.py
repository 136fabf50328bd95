"""What the scorer says of one attempt."""

from fractions import Fraction
from typing import Literal, get_args

from msgspec import Struct

from generator.evidence.records.values import Ratio

Outcome = Literal["accepted", "ungraded", "task", "schema", "parse", "unfinished", "transport", "incomplete"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
NO_RESPONSE = frozenset({"transport", "incomplete"})  # the outcomes of an attempt that was not completed
SCHEMA_VALID = frozenset({"accepted", "ungraded", "task"})
# Why the rule `answer` left a reply undecided or, with `absent`, failed one that has no final answer.
Cause = Literal["unclear", "conflict", "unmarked", "absent"]


class SetCounts(Struct, frozen=True):
    """How an answered list compares with the expected one."""

    hits: int = 0
    extras: int = 0
    misses: int = 0

    def __add__(self, other: "SetCounts") -> "SetCounts":
        return SetCounts(self.hits + other.hits, self.extras + other.extras, self.misses + other.misses)


class Verdict(Struct, frozen=True, cache_hash=True):
    """The scorer's result for one attempt. A receipt stores the outcome and failed fields; the rest feeds figures.

    An attempt that failed before it was judged still has `sets`, `score` and `parts`, as if it had found nothing.
    """

    outcome: Outcome
    failed_fields: tuple[str, ...] = ()
    needs_review: tuple[str, ...] = ()  # failed fields whose quote is verbatim but not listed
    wrong_answers: tuple[str, ...] = ()  # each failed field's answer as JSON with sorted keys; empty if absent
    ungraded_fields: tuple[str, ...] = ()
    graded_by: tuple[str, ...] = ()  # the IDs of the graders whose grades decided it
    sets: tuple[SetCounts, ...] = ()  # one for each `set` field, in the kit's order
    # One for each graded field, in the kit's order and the field's own units. None if there is no grade or no reply.
    scores: tuple[Fraction | None, ...] = ()
    # The mean over the graded fields, each from 0 (worst) to 1 (best). None if there are none, or one is ungraded.
    score: Fraction | None = None
    parts: Ratio | None = None  # None if the kit has no parts, or their number cannot be known
    unwrapped: bool = False  # the reply could be read only after `fence` or `prose`
    matches_differ: bool = False  # a pattern's first and last match disagree

    @property
    def schema_pass(self) -> bool:
        return self.outcome in SCHEMA_VALID

    @property
    def parsed(self) -> bool:
        return self.schema_pass or self.outcome == "schema"

    @property
    def task_pass(self) -> bool | None:
        """Whether the answer is right, or None if it was not judged. A malformed reply thus does not count as wrong."""
        return self.outcome == "accepted" if self.outcome in ("accepted", "task") else None
