"""The one scorer: raw output in, verdict out."""

from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from generator.evidence import jsontext, limits
from generator.evidence.kit import Kit
from generator.evidence.rules import ABSENT, Case, follow

NORMAL_STOPS = frozenset({"stop", "end_turn", "stop_sequence", "STOP", "completed"})


class Verdict(NamedTuple):
    outcome: str
    parsed: bool = False
    schema_pass: bool = False
    task_pass: bool | None = None  # None unless the schema passed, so a format failure never reads as a wrong answer
    failed_fields: tuple[str, ...] = ()
    needs_review: tuple[str, ...] = ()


ACCEPTED = Verdict("accepted", True, True, True)


class Unparsed(Exception):
    """An output gives no value. `reason` is a word of ours, never a library's text."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


def score_attempt(kit: Kit, row: Mapping[str, Any]) -> Verdict:
    if row.get("transport_status", "ok") != "ok":
        return Verdict("transport")
    if "output" not in row:
        return Verdict("incomplete")
    if kit.settings["unfinished"] == "fail" and is_unfinished(row, if_unstated="stop"):
        return Verdict("unfinished")
    return score_output(kit, kit.cases[row["case_id"]], row["output"])


def is_unfinished(row: Mapping[str, Any], if_unstated: str) -> bool:
    return bool(row.get("refusal")) or row.get("finish_reason", if_unstated) not in NORMAL_STOPS


def score_output(kit: Kit, case: Case, output: str) -> Verdict:
    try:
        value = read_output(kit, output)
    except Unparsed:
        return Verdict("parse")
    if not kit.schema.accepts(value):
        return Verdict("schema", parsed=True)
    expected, flat, failed = case.expected, type(value) is dict, []
    for field in kit.judged:
        path = field.path
        if flat and len(path) == 1:  # nearly every field, so it is spared the calls to `follow`
            passes = field.judge(value.get(path[0], ABSENT), expected.get(path[0], ABSENT), case)
        else:
            passes = field.judge(follow(value, path), follow(expected, path), case)
        if not passes:
            failed.append(field)
    if not failed:
        return ACCEPTED
    review = tuple(field.name for field in failed if field.needs_review(field.pick(value), case))
    return Verdict("task", True, True, False, tuple(field.name for field in failed), review)


def read_output(kit: Kit, output: str) -> Any:
    """The value that the checks look at. Nothing is ever repaired."""
    data = output.encode("utf-8", "surrogatepass")
    if len(data) > limits.OUTPUT_BYTES:
        raise Unparsed("too_long")
    if kit.extract:
        return _extract(kit, output)
    try:
        return jsontext.parse_strictly(data)
    except ValueError as error:
        raise Unparsed(_reason(output, str(error))) from None


def _extract(kit: Kit, output: str) -> dict[str, str]:
    value = {}
    for name, pattern in kit.extract.items():
        last = deque(pattern.finditer(output), maxlen=1)
        if not last or last[0][1] is None:
            raise Unparsed("no_match")
        value[name] = last[0][1]
        try:
            value[name].encode()
        except UnicodeEncodeError:
            raise Unparsed("broken_character") from None
    return value


def _reason(output: str, complaint: str) -> str:
    start = output.lstrip()
    if not start:
        return "empty"
    if start.startswith("\ufeff"):
        return "bom"
    if not start.startswith(("{", "[")):
        return "fence" if "```" in start else "prose"
    for words, reason in (
        ("duplicate key", "duplicate_key"),
        ("trailing characters", "trailing"),
        ("EOF", "cut_off"),
        ("out of range", "number"),
        ("recursion", "too_deep"),
        ("nesting", "too_deep"),
        ("surrogate", "broken_character"),
        ("hex escape", "broken_character"),
        ("unicode", "broken_character"),
    ):
        if words in complaint:
            return reason
    return "invalid"
