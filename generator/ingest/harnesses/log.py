"""The records that every reader fills in from one file. None always means that the file does not say."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from generator.evidence.problems import Refused, refusal, shown
from generator.evidence.records.attempts import Asked, Observed
from generator.evidence.records.manifests import GraderKind
from generator.evidence.records.values import Json
from generator.ingest.runs.run import LikelyRules, SourceCase
from generator.providers.lookup import integer_in, is_measure

_YEAR_3000 = 32_503_680_000


class LogFile(NamedTuple):
    """One file as it is given to a harness's reader."""

    path: Path
    documents: Iterable[tuple[str, Json]]  # the file's JSON values, each after its place, like "line 3"
    id_key: str | None  # the key that the user named for the case ID
    makes_kit: bool  # true for `add`, which can make up case IDs, and take a verdict on a reply that has no text

    @property
    def file(self) -> str:
        return str(self.path)

    def lacks_id(self, place: str, cause: str, remedy: str) -> Refused:
        if self.id_key:
            cause = f"there is no case ID under {shown(self.id_key)}"
            remedy = f"Correct {'--id' if self.makes_kit else '--id-from'}."
        return refusal(self.file, place, cause, remedy, "missing")


@dataclass(eq=False)
class Setup:
    """A model with its settings, which becomes one configuration of the manifest."""

    name: str | None
    model_id: str | None = None
    route: str | None = None
    sdk_version: str | None = None
    parameters: dict[str, Json] | None = None
    prompt_version: str | None = None
    retry_policy: str | None = None
    batched: set[bool] = field(default_factory=set)  # how the requests were sent: in a batch, directly, or both
    off_list_price: bool = False
    notes: list[str] = field(default_factory=list)
    disclosures: Counter[str] = field(default_factory=Counter)  # each caveat, with the number of outputs it concerns
    unlogged_retries: Counter[str] = field(default_factory=Counter)  # by case: retries that the log only counts
    planned: int = 0  # how many answers the harness set out to get
    logged: set[str] = field(default_factory=set)  # the harness's own keys for the answers that the file has
    is_named_after_path: bool = False  # so another model may have the same name
    invalidated: int = 0  # answers that somebody marked as invalid in the log; they have no record
    never_run: int = 0  # worked out from `planned` and `logged` when a run's logs are joined


class Judgement(NamedTuple):
    """What one of the harness's scorers said of a reply."""

    score: float  # in the scorer's own units
    grader_kind: GraderKind
    grader_name: str
    reason: str | None = None


class Scale(NamedTuple):
    """What the harness says about the meaning of one scorer's numbers."""

    lower_is_better: bool = False
    has_partial_credit: bool = False  # 1 is right, 0 is wrong, and a score between them is partly right
    pass_mark: float | None = None  # if any scorer has one, the main scorer only says whether all the marks were met
    shows_direction: bool = False  # the log's own passes and fails prove `lower_is_better`, or disprove it


@dataclass(slots=True)
class Record:
    """One case, asked once, with any retries."""

    setup: Setup
    case_id: str
    repetition: Json
    attempts: list[Observed]
    place: str
    identity: str | None = None  # the tool's own ID for the record, which tells a copy from another try
    case: SourceCase | None = None
    asked: Asked | None = None
    judgements: dict[str, Judgement] = field(default_factory=dict)  # by scorer; a scorer that failed has none
    planned: int | None = None  # how many repetitions its case was to have


@dataclass
class Log:
    """Everything that a reader found in one file."""

    file: str
    setups: list[Setup]
    records: list[Record]
    format: str = ""
    task: str | None = None
    run_id: str | None = None
    started_at: datetime | None = None
    ordering: str | None = None
    concurrency: int | None = None
    has_sequel: bool = False  # the file points to an error file or a further page
    main_scorer: str | None = None  # the scorer that the harness puts first, if it ran, even if it never gave a score
    scales: dict[str, Scale] = field(default_factory=dict)  # by scorer
    headline: str | None = None  # our figure for the way in which the harness combined repetitions, like pass-any-4
    # Given a scorer's name, or None if there are no verdicts, the rules of ours that may do what the harness did.
    # It returns None if replies were compared with keys in some unstated way, so that the keys must suggest the rules.
    likely_rules: Callable[[str | None, list[SourceCase]], list[LikelyRules] | None] = lambda scorer, cases: []


def moment_in(value: Json) -> datetime | None:
    """Read Unix time or ISO text as a time. A time with no zone counts as unknown."""
    if is_measure(value):
        return datetime.fromtimestamp(int(value), UTC) if 0 < value < _YEAR_3000 else None
    try:
        found = datetime.fromisoformat(value)
    except (TypeError, ValueError):
        return None
    return found if found.tzinfo else None


def ordinal_in(value: Json) -> int | None:
    number = integer_in(value)
    return number if number and number > 0 else None
