"""What every importer makes of one file. None always means that the file does not say."""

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


class Source(NamedTuple):
    path: Path
    documents: Iterable[tuple[str, Json]]  # each with its place
    id_key: str | None  # where the user says that the case ID is
    makes_kit: bool  # the kit can come from the log, so a case needs no ID, and a verdict no text behind it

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
    """One configuration."""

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
    disclosures: Counter[str] = field(default_factory=Counter)  # a caveat, and how many outputs it touches
    unlogged_retries: Counter[str] = field(default_factory=Counter)  # by case: counted in the log, with no row


class Judgement(NamedTuple):
    """What one of the harness's scorers said of a reply."""

    score: float  # from 0 to 1, of which only 1 is a pass
    grader_kind: GraderKind
    grader_name: str
    reason: str | None = None


@dataclass(slots=True)
class Record:
    """One case, asked once, with any retries."""

    setup: Setup
    case_id: str
    repetition: Json
    attempts: list[Observed]
    place: str
    identity: str | None = None  # the tool's own ID for it, which tells a copy from another try
    case: SourceCase | None = None
    asked: Asked | None = None
    judgements: dict[str, Judgement] = field(default_factory=dict)  # by scorer
    planned: int | None = None  # how many repetitions its case was to have


@dataclass
class Log:
    file: str
    setups: list[Setup]
    records: list[Record]
    format: str = ""
    task: str | None = None
    run_id: str | None = None
    started_at: datetime | None = None
    ordering: str | None = None
    concurrency: int | None = None
    has_sequel: bool = False  # it points to an error file or a further page
    main_scorer: str | None = None  # the one that the harness itself leads with
    likely_rules: Callable[[str | None, list[SourceCase]], list[LikelyRules]] = lambda scorer, cases: []


def moment_in(value: Json) -> datetime | None:
    """From Unix time or ISO text. A time with no zone is unknown."""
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
