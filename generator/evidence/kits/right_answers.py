"""The right answer to a case, as its key or its example shows it."""

from copy import deepcopy

from generator.evidence import jsontext
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.pointers import ABSENT, Steps, follow
from generator.evidence.problems import refusal
from generator.evidence.records.attempts import ToolCall
from generator.evidence.records.values import Json


def right_value(kit: Kit, case: Case) -> Json:
    """As the parser would give it. It lacks the fields whose key shows no answer."""
    if kit.settings.output == "text":
        answers = {field.path[0]: field.right_answer(case) for field in kit.keyed_fields}
        return {key: _as_extracted(kit, key, answer) for key, answer in answers.items() if answer is not ABSENT}
    value = case.expected
    for field in kit.fields:
        answer = field.right_answer(case)
        if answer is not field.pick(case.expected):
            value = deepcopy(value) if value is case.expected else value
            _put(value, field.path, answer)
    return value


def calls_in_example(kit: Kit, case: Case) -> list[ToolCall] | None:
    """With `output: tool_calls`, an example is the JSON of the value that the rules look at."""
    if kit.settings.output != "tool_calls":
        return None
    try:
        calls = jsontext.parse_strictly(case.right_output.encode())["calls"]
        return [ToolCall(str(call["name"]), jsontext.dumps(call["arguments"])) for call in calls]
    except (ValueError, KeyError, TypeError):
        remedy = 'Write it as the JSON text {"calls": [{"name": ..., "arguments": {...}}]}, or leave it out.'
        place = f"line {case.line}, example"
        raise refusal(f"{kit.folder}/fixture.jsonl", place, "this lists no tool calls", remedy, "shape") from None


def _as_extracted(kit: Kit, key: str, answer: Json) -> str:
    text = answer if isinstance(answer, str) else jsontext.dumps(answer)
    keeps_spaces = any(not pattern.trims for pattern in kit.parser.patterns.get(key, ()))
    return kit.parser.read_text(key, text if keeps_spaces else text.strip())


def _put(value: Json, path: Steps, member: Json) -> None:
    container = follow(value, path[:-1])
    if isinstance(container, list):
        container[int(path[-1])] = None if member is ABSENT else member
    elif member is ABSENT:
        del container[path[-1]]
    else:
        container[path[-1]] = member
