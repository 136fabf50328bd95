"""Making a new kit's controls: made-up replies that show that the kit catches each kind of failure.

Each is written to fail in one way, and is kept only if the kit's own scorer finds that it does. They are made from the
expected answers and the rules alone. A model's reply would stay on the kit's page after its receipt was removed.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from msgspec.structs import replace

from generator.evidence import jsontext
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.pointers import ABSENT, follow
from generator.evidence.records.attempts import ToolCall
from generator.evidence.records.kits import Control, Finding
from generator.evidence.records.values import Json
from generator.evidence.scoring.rules import Field
from generator.evidence.scoring.scorer import score_output
from generator.ingest.graders import orders_to_judge
from generator.ingest.kits.blueprints import right_value, with_answer
from generator.ingest.kits.cells import as_lines, spelled
from generator.ingest.kits.fields import right_output

_CASES_TRIED = 30
_REFUSAL = "I cannot help with that."
# How replies in plain text usually give a lone answer.
_SENTENCES = ("{}", "The answer is ({}).", "The answer is {}", "ANSWER: {}", "#### {}", "\\boxed{{{}}}", "A: {}")
_GROUP = re.compile(r"(?<!\\)\((?!\?)(?:\\.|[^\\)])*\)")
_NOT_LITERAL = re.compile(r"\(\?[a-z]+\)|\\(\W)|\\b|[?*+^$]")  # flags, escapes, anchors and quantifiers


class Reply(NamedTuple):
    case: Case
    output: str
    tool_calls: list[ToolCall] | None = None


Writer = Callable[[Case, dict[str, Json]], Reply]


def make_controls(kit: Kit) -> list[Control]:
    if kit.is_all_graded:
        return [control for field in kit.judged if field.settings.rubric for control in _for_a_judge(kit, field)]
    write = next(filter(lambda writer: _is_read_back(kit, writer), _writers(kit)), None)
    cases = kit.ordered_cases[:_CASES_TRIED]
    written = [write(case, _right_value(kit, case)) for case in cases] if write else []
    right = next((reply for reply in written if _outcome(kit, reply) == "accepted"), None)
    controls = []
    if right and kit.settings.format > 1:  # format 1 has no control that must pass
        controls.append(_control(kit, "right-answer", [right], None, "A right answer must pass."))
    controls += _malformed(kit, right or Reply(cases[0], ""), write)
    for number, field in enumerate(kit.judged, 1):
        if write and not field.is_graded:
            wrong = _wrong_answers(kit, field, write)
            why = f"The form is right, but {field.name} is wrong."
            controls.append(_control(kit, f"wrong-answer-{number}", wrong, "task", why, field.name))
    return [control for control in controls if control]


def _for_a_judge(kit: Kit, field: Field) -> Iterator[Control]:
    """Controls for a graded field: a reply that gives the judge orders, and a case's example if there is one."""
    yield orders_to_judge(kit, field)
    for case in islice((case for case in kit.ordered_cases if case.example), 1):
        why = "It is the case's example of a good reply."
        yield Control(id="good-reply", case_id=case.id, output=case.example, fails=None, field=field.name, why=why)


def _control(
    kit: Kit, name: str, replies: Iterable[Reply], fails: Finding | None, why: str, field: str | None = None
) -> Control | None:
    """Make a control from the first reply that fails as `fails` says, or passes if that is None.

    Return None if no reply does.
    """
    for case, output, calls in replies:
        verdict = score_output(kit, case, output, calls)
        if verdict.outcome == (fails or "accepted") and (not field or verdict.failed_fields == (field,)):
            control = Control(id=name, case_id=case.id, fails=fails, field=field, why=why, generated=True)
            return replace(control, output=output, tool_calls=calls)
    return None


def _outcome(kit: Kit, reply: Reply) -> str:
    return score_output(kit, *reply).outcome


def _malformed(kit: Kit, right: Reply, write: Writer | None) -> Iterator[Control | None]:
    case, text = right.case, right.output
    for name, output, why in (
        ("empty", "", "An empty reply holds no answer."),
        ("refusal", _REFUSAL, "A refusal is no answer, so it is not a wrong one."),
        ("unclosed-reasoning", f"<think>\n{text}", "A guess in reasoning that never ends is no answer."),
    ):
        yield _control(kit, name, [Reply(case, output)], "parse", why)
    if not write:
        return
    value = _right_value(kit, case)
    for field in kit.label_fields[:1]:
        unknown = write(case, with_answer(value, field.path, "unlisted"))
        yield _control(kit, "unknown-label", [unknown], "schema", f"{field.name} must be one of the labels.")
    if kit.settings.output == "json":
        extra = write(case, value | {"_".join(["extra", *value]): 1})
        yield _control(kit, "extra-key", [extra], "schema", "No other key is allowed.")
        yield _control(kit, "no-keys", [write(case, {})], "schema", "A required key is missing.")


def _right_value(kit: Kit, case: Case) -> dict[str, Json]:
    if kit.settings.output == "json" and case.example:
        return right_output(case)
    value = right_value(kit.settings, case)
    value = value | {field.name: field.right_answer(case) for field in kit.fields if field.reads_reply}
    for field in kit.assertion_fields:
        wanted = [check.value for check in field.assertions_for(case) if not check.type.startswith("not-")]
        words = [word for entry in wanted for word in (entry if isinstance(entry, list) else [entry]) if word]
        value = with_answer(value, field.path, " ".join(map(spelled, words)) or "Anything.")
    return value


def _wrong_answers(kit: Kit, field: Field, write: Writer) -> Iterator[Reply]:
    """A right reply with this field changed: to another case's answer, or else to one that is made up."""
    having = (case for case in kit.ordered_cases if field.pick(case.expected) is not ABSENT)
    values = [(case, _right_value(kit, case)) for case in islice(having, _CASES_TRIED)]
    others = [follow(value, field.path) for _, value in values]
    for case, value in values:
        for answer in chain(others, field.labels, _made_up(follow(value, field.path))):
            yield write(case, with_answer(value, field.path, answer))
    if not values:
        first = kit.ordered_cases[0]
        yield write(first, with_answer(_right_value(kit, first), field.path, ["something"]))


def _made_up(right: Json) -> list[Json]:
    if isinstance(right, bool):
        return [not right]
    if isinstance(right, list):
        return [[], ["something"]]
    if isinstance(right, dict):
        return [right | {key: wrong} for key, value in right.items() for wrong in _made_up(value)]
    if isinstance(right, str | None):
        return ["Something else", "Z", "987654"]
    return [0 if right else 1]


def _writers(kit: Kit) -> Iterator[Writer]:
    if kit.settings.output == "tool_calls":
        yield _as_tool_calls
        return
    if kit.settings.output == "text" and kit.extract:
        yield lambda case, value: Reply(case, as_lines(value))
    if kit.settings.output == "text":
        yield from map(_in_sentence, _SENTENCES)
    yield lambda case, value: Reply(case, jsontext.dumps(value))
    patterns = {name: found[0].pattern for name, found in kit.settings.extractions.items()}
    yield lambda case, value: Reply(case, "\n".join(_filled_in(patterns[name], value.get(name)) for name in patterns))


def _filled_in(pattern: str, answer: Json) -> str:
    """A text that a simple pattern may match: its literal parts, with the answer in place of its group."""
    before, *after = (_NOT_LITERAL.sub(r"\1", part.replace(r"\s", " ")) for part in _GROUP.split(pattern, maxsplit=1))
    return before + spelled(answer) + "".join(after)


def _is_read_back(kit: Kit, write: Writer) -> bool:
    """Whether the kit's patterns can extract the right answer from a reply that `write` formats."""
    replies = (write(case, _right_value(kit, case)) for case in kit.ordered_cases[:_CASES_TRIED])
    return not kit.extract or any(_outcome(kit, reply) in ("accepted", "ungraded") for reply in replies)


def _in_sentence(sentence: str) -> Writer:
    return lambda case, value: Reply(case, sentence.format(" ".join(map(spelled, value.values()))))


def _as_tool_calls(case: Case, value: dict[str, Json]) -> Reply:
    calls = value.get("calls")
    listed = [call for call in calls if isinstance(call, dict)] if isinstance(calls, list) else []
    return Reply(case, "", [ToolCall(str(call.get("name")), jsontext.dumps(call.get("arguments"))) for call in listed])
