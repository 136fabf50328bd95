"""The records that every reader fills in from one file, and helpers for that. None means that the file does not say."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.names import sha256
from generator.evidence.problems import Refused, refusal, shown
from generator.evidence.records.attempts import Asked, Observed
from generator.evidence.records.manifests import GraderKind
from generator.evidence.records.values import Json
from generator.ingest.runs.run import LikelyRules, SourceCase
from generator.project.receipts.questions import holds, words_in
from generator.providers.bodies import failure
from generator.providers.lookup import id_in, integer_in, is_measure, mapping_in, text_in
from generator.providers.secrets import without_private_parts

_YEAR_3000 = 32_503_680_000

REPLAYED = "Outputs replayed from the harness's cache, not asked anew, and so without latency or usage"

_HTTP_STATUS = re.compile(r"(?:API error|Error code|Rate limited): ([45][0-9]{2})\b")
_TIMED_OUT = re.compile(r"timed?[ _]?out", re.IGNORECASE)
_CANCELLED = re.compile(r"cancell?ed|abort", re.IGNORECASE)
_CLASS_KEYS = ("class", "category", "subject", "topic")
_REASON_CHARACTERS = 2000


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
    """A model and its settings, as one log reports them."""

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


def portable(value: Json) -> Json:
    """The value as a kit can hold it: a `file://` reference loses its folders, and NaN becomes null."""
    if isinstance(value, dict):
        return {key: portable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [portable(item) for item in value]
    if isinstance(value, str) and value.startswith("file://"):
        return PureWindowsPath(value).name
    return None if isinstance(value, float) and not math.isfinite(value) else value


def number_in(value: Json) -> float | None:
    """A finite number, which a harness may have written as a boolean or as text."""
    if isinstance(value, str):
        value = {"true": 1, "false": 0}.get(value.lower(), value)
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def reason_in(value: Json) -> str | None:
    """A grader's reason, shortened, and without any traceback, path or account that it quotes."""
    text = (text_in(value) or "").partition("Traceback (most recent call last)")[0]
    return without_private_parts(text[:_REASON_CHARACTERS]).strip() or None


def class_in(metadata: Json) -> str | None:
    return next(filter(None, (id_in(mapping_in(metadata).get(key)) for key in _CLASS_KEYS)), None)


def short_digest(value: Json, digits: int = 16) -> str:
    return sha256(jsontext.dump_line(value))[:digits]


def fields_in_prompts(rows: Iterable[tuple[dict[str, Json], str]]) -> set[str]:
    """The names of the fields whose text is in the prompt in every row. Any other field may hold the answer."""
    found: set[str] = set()
    hidden: set[str] = set()
    for fields, prompt in rows:
        seen = words_in(prompt)
        for name in fields.keys() - hidden:
            value = fields[name]
            parts = [words_in(part) for part in (value if isinstance(value, list) else [value])]
            if not all(holds(seen, part) for part in parts):
                hidden.add(name)
            elif any(parts):
                found.add(name)
    return found - hidden


def failure_from_text(message: Json, http_status: Json = None) -> Observed:
    """A failed request whose kind is read from an exception's text, which is all that a harness logs."""
    first_line = (text_in(message) or "").strip().partition("\n")[0][:1000]
    code: int | str | None = None
    if type(http_status) is int and http_status >= 400:
        code = http_status
    elif stated := _HTTP_STATUS.search(first_line):
        code = int(stated[1])
    elif _TIMED_OUT.search(first_line):
        code = "timeout"
    elif _CANCELLED.search(first_line):
        code = "cancelled"
    return failure(first_line, code)
