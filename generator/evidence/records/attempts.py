"""An attempt: one request for one case, and what came back."""

from typing import Annotated, Literal

from msgspec import Meta

from generator.evidence.records.values import Amount, Count, Digest, Json, Measure, Ordinal, Record, Text

TransportStatus = Literal["ok", "timeout", "error", "cancelled"]
Role = Literal["system", "user", "assistant", "tool"]

ERROR_CHARACTERS = 200  # what is kept of an error's code and message


class PromptDetails(Record):
    cached_tokens: Count | None = None
    cache_write_tokens: Count | None = None


class CompletionDetails(Record):
    reasoning_tokens: Count | None = None


class Usage(Record):
    """A reply's token counts. `prompt_tokens` includes cached tokens, and `completion_tokens` includes reasoning."""

    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    prompt_tokens_details: PromptDetails | None = None
    completion_tokens_details: CompletionDetails | None = None
    cost: Amount | None = None  # the gateway's charge, in USD


class TransportError(Record):
    code: str | int | None = None
    message: str | None = None


class ToolCall(Record):
    name: str
    arguments: str  # as raw text


class Message(Record):
    """One turn of a transcript."""

    role: Role
    content: str = ""
    tool_calls: list[ToolCall] | None = None
    name: str | None = None  # of the tool whose result this is


class Opinion(Record):
    """A grader's recorded verdict on one field of one output."""

    by: Text  # the ID of a grader in the manifest
    verdict: bool | int | float | str | Annotated[list[bool], Meta(min_length=1)]
    reason: str | None = None
    reply: str | None = None  # a judge's raw reply, from which the verdict and the reason are read
    basis: Digest | None = None  # of what `grade` showed the judge or the function


class Grade(Opinion):
    """The final grade of one field of one output. It may replace an earlier grader's verdict."""

    replaces: Opinion | None = None  # a model's or a program's verdict on an output that a person then graded


class Asked(Record):
    """The question as another tool's log shows it. It is compared with the kit's case, and is not stored."""

    input: Json = None  # the case's own text, or its variables by name
    prompt: str | None = None  # the whole prompt, if it has more than the input
    choices: list[str] = []
    key: Json = None
    reordered: bool = False  # the model saw the choices in an order of this attempt's own


class Observed(Record, kw_only=True):
    """What came back for one request."""

    transport_status: TransportStatus | None = None
    output: str | None = None
    tool_calls: list[ToolCall] | None = None
    altered: Text | None = None  # what another tool did to the text, where the model's own is lost
    finish_reason: str | None = None
    refusal: str | bool | None = None
    latency_ms: Measure | None = None
    usage: Usage | None = None
    served_model: str | None = None
    provider: str | None = None
    error: TransportError | None = None
    context: list[str] | None = None  # the passages that the system retrieved
    transcript: list[Message] | None = None


class Attempt(Observed, kw_only=True):
    """One row of a file of attempts."""

    configuration_id: Text
    case_id: Text
    repetition: Ordinal
    attempt: Ordinal
    model_id: Text | None = None
    route: Text | None = None
    question: Digest | None = None  # of the input that this attempt answered
    asked: Asked | None = None
    grades: dict[str, Grade] | None = None  # by field
    source_pass: bool | None = None  # what the tool that made the run decided; it never decides ours


Placed = tuple[Attempt, str]  # an attempt, and where a message should say that it is
