"""A manifest: where a run's outputs came from. `provenance` says what each mode demands of it."""

from typing import Annotated, Literal

from msgspec import Meta

from generator.evidence import limits
from generator.evidence.records.attempts import Opinion
from generator.evidence.records.values import Amount, Count, Digest, Json, Measure, Ordinal, Record, Text

RATE_KINDS = ("input", "output", "cache_read", "cache_write")
# What a run must state, unless it is a demo or names the source of somebody else's files.
RUN_PROVENANCE = ("started_at", "prompt_version", "ordering", "retry_policy")
CONFIGURATION_PROVENANCE = ("model_id", "route", "sdk_version", "parameters")


class Rates(Record):
    """List prices, in USD per million tokens."""

    input: Amount
    output: Amount
    cache_read: Amount | None = None
    cache_write: Amount | None = None
    source: Text | None = None
    as_of: Text | None = None


class Configuration(Record):
    """A model with its settings."""

    id: Text
    model_id: Text | None = None
    route: Text | None = None
    sdk_version: Text | None = None
    parameters: dict[str, Json] | None = None  # empty for the provider's defaults
    rates: Rates | None = None
    batch: bool | None = None
    notes: Text | None = None
    invalidated: Count | None = None  # answers that another tool's log marks as invalid, and that have no rows
    never_run: Count | None = None  # answers that another tool planned, and that its log lacks


class Trial(Record):
    """A test of a judge: a reply known to be right or wrong, with the grade that the judge gave it."""

    id: Text
    case_id: Text
    output: str
    must_pass: bool
    why: Text
    grade: Opinion


class Briefing(Record):
    """The prompt that a judge was given for one field, and the judge's results on the kit's controls."""

    prompt: Text
    response_format: Json
    controls: list[Trial]


class Bill(Record):
    """What one `grade` command spent, controls and retries included."""

    number: Ordinal  # it covers the rows of the journal up to those that have this number
    requests: Count
    unreadable: Count  # replies that held no verdict
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cost: Amount | None = None  # in USD: at list prices, or else as the gateway reported it
    served: list[str] = []  # the models that the replies name


class Judge(Record):
    settings: Configuration
    fields: dict[str, Briefing] = {}
    bills: list[Bill] = []


GraderKind = Literal["model", "person", "program"]


class Grader(Record):
    id: Text
    kind: GraderKind | None  # None where somebody else's files do not say
    name: Text
    judge: Judge | None = None  # if `grade` asked it
    sha256: Digest | None = None  # of the file of a function that `grade` called


class Manifest(Record):
    run_id: Text | None = None
    source: Text | None = None  # where somebody else's files came from
    started_at: Text | None = None
    resumed_at: list[Text] = []
    kit_digest: Digest | None = None
    prompt_profile: Text | None = None
    prompt_version: Text | None = None
    repetitions: Ordinal | None = None  # how many were planned
    repetitions_by_case: dict[str, Ordinal] = {}  # for the cases that were planned another number of times
    ordering: Text | None = None
    retry_policy: Text | None = None
    requests_resent: Count | None = None  # turned away before a model saw them, and so not counted as attempts
    rows_left_out: Count | None = None  # of the source, because their question or key is not the kit's
    concurrency: Ordinal | None = None
    deadline_s: Measure | None = None
    imported_from: Text | None = None
    notes: Text | None = None
    graders: list[Grader] = []
    configurations: Annotated[list[Configuration], Meta(max_length=limits.CONFIGURATIONS)] = []
