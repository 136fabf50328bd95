"""Another tool's run, as the records that `import` and `add` work with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from generator.evidence.records.attempts import Attempt, Grade
from generator.evidence.records.kits import KitSettings, RuleSettings
from generator.evidence.records.manifests import Grader, Manifest
from generator.evidence.records.values import Json


class SourceCase(NamedTuple):
    """A case as a log shows it. It holds no local path."""

    id: str
    input: Json  # as a kit's case would hold it, with any choices under their letters
    key: Json = None  # Inspect's or lm-eval's target, or promptfoo's assertions
    class_name: str | None = None
    has_own_id: bool = True  # if false, the ID is a digest, and only the input says which case this is


class Entry(Struct, gc=False):
    """One attempt, with what the source says about it."""

    attempt: Attempt  # with `asked` and `source_pass`, and without `grades`
    case: SourceCase | None  # None where the file does not show the question, as a provider's does not
    grades: dict[str, Grade]  # the source's verdicts by field, ready to be recorded
    file: str
    place: str


class LikelyRules(NamedTuple):
    """Rules of ours that mirror the harness's scorer. Only trying them on the run shows whether they agree with it."""

    name: str  # for messages, like "Inspect's match"
    settings: KitSettings
    expected_of: Callable[[SourceCase], dict[str, Json]]


class Scorer(NamedTuple):
    """One of a harness's scorers: the rule of the graded field that it becomes, and what its scores were like."""

    rule: RuleSettings
    lowest: float  # of the scores that it gave in this run
    highest: float
    is_pass_or_fail: bool = False
    has_partial_scores: bool = False  # it passes or fails, but gave some answers partial credit
    is_summary: bool = False  # it follows from the other scorers' pass marks, so a new kit needs no field for it
    shown_better: str | None = None  # higher or lower, where the log's passes and fails prove it

    @property
    def lacks_range(self) -> bool:
        return not self.is_pass_or_fail and not self.rule.range


@dataclass
class SourceRun:
    """The logs of one run, joined into attempts and a manifest."""

    entries: list[Entry]
    manifest: Manifest  # without `graders`, which it needs only if the grades are recorded
    graders: list[Grader]
    likely_rules: list[LikelyRules] | None  # the likeliest first; None if the rules must follow from the keys
    notes: list[str]  # for the terminal
    scorers: dict[str, Scorer]  # by field, with the leading one first
    headline: str | None  # the figure that is closest to the harness's own; None for the share of right answers
    named_after_paths: list[str]  # the configurations whose names come from a path or an address
