"""The files of a kit version: kit.yaml, a case and a control."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from generator.evidence.records.attempts import ToolCall
from generator.evidence.records.values import Amount, Format, Json, Record, RelativePath, Score, Text, VersionName

# Each name belongs to a class in `scoring.rules`, which says what options the rule takes.
Rule = Literal[
    "answer", "equals", "one_of", "set", "number", "quote_from", "assertions", "custom", "graded", "human_review"
]
AnswerKind = Literal["number", "choice", "text"]
UnwrapStep = Literal["tool_call", "reasoning", "fence", "prose"]
UNWRAP_STEPS: tuple[UnwrapStep, ...] = get_args(UnwrapStep)  # in the order in which they are applied
Finding = Literal["missing_id", "duplicate_id", "unknown_id", "task", "schema", "parse", "unfinished", "transport"]


class RuleSettings(Record):
    rule: Rule
    whitespace: Literal["collapse"] | None = None
    case: Literal["fold"] | None = None
    ignore: Literal["punctuation"] | None = None
    repeats: Literal["count"] | None = None
    tolerance: Amount | None = None
    thousands: Literal[",", ".", " ", "'", "_", "\u00a0", "\u202f"] | None = None
    decimal: Literal["comma"] | None = None
    find: Literal["first"] | None = None
    source: Text | None = None
    function: Text | None = None
    scale: Annotated[dict[str, Score], Meta(min_length=1)] | None = None  # the score of each verdict
    range: Annotated[list[Score], Meta(min_length=2, max_length=2)] | None = None  # the lowest and highest score
    better: Literal["lower", "higher"] | None = None
    pass_mark: Score | None = field(default=None, name="pass")  # the worst score that passes
    kind: AnswerKind | None = None
    rubric: Text | None = None  # what a judge is asked


class Extraction(Record):
    """A regular expression whose first group captures a field's text, and whether its first or last match is used."""

    pattern: Text
    match: Literal["first", "last"] = "last"
    trim: bool = True


class Revision(Record):
    of: VersionName
    reason: Text


class KitSettings(Record):
    format: Format
    fields: Annotated[dict[str, Rule | RuleSettings], Meta(min_length=1)]
    sampling: Literal["authored", "fixed", "random", "unstated"] | None = None
    population: Text | None = None
    output: Literal["json", "text", "tool_calls"] = "json"
    unwrap: list[UnwrapStep] = []
    extract: dict[str, Text | Extraction | Annotated[list[Text | Extraction], Meta(min_length=1)]] = {}
    unfinished: Literal["score", "fail"] = "score"
    headline: Text = "task-acceptance"
    publish: Literal["never"] | None = None
    revision: Revision | None = None

    def __post_init__(self) -> None:
        self.sampling = self.sampling or ("authored" if self.format < 3 else "unstated")

    @property
    def rules(self) -> dict[str, RuleSettings]:
        """The `fields` setting, with each shorthand like `city: equals` expanded to the rule's full settings."""
        return {name: RuleSettings(entry) if isinstance(entry, str) else entry for name, entry in self.fields.items()}

    @property
    def extractions(self) -> dict[str, list[Extraction]]:
        """The `extract` setting, with every entry expanded to a list of `Extraction` records."""
        spelled_out = {}
        for name, stated in self.extract.items():
            entries = stated if isinstance(stated, list) else [stated]
            spelled_out[name] = [Extraction(entry) if isinstance(entry, str) else entry for entry in entries]
        return spelled_out


class CaseRow(Record):
    id: Text
    class_name: Text = field(name="class")
    input: dict[str, Json] | str | list[Json]
    expected: dict[str, Json]
    rationale: str
    example: str | None = None


class Control(Record, kw_only=True):
    """A test of the kit's scoring: a sample reply, or a provider's file in examples/, with its expected result.

    `fails` names the way in which it must fail. With `fails: null` it must pass.
    """

    id: Text
    case_id: Text | None = None
    output: str | None = None
    tool_calls: list[ToolCall] | None = None
    file: RelativePath | None = None
    fails: Finding | None
    field: Text | None = None
    why: Text
    generated: bool = False  # `add` or `new` wrote it, so it is set aside if other rules make it obsolete


Controls = list[Control]
