"""Kits whose replies are plain text, from which patterns pick the answers."""

import re
from collections.abc import Mapping
from typing import Any

from generator.evidence import jsontext
from generator.evidence.problems import refusal, shown
from generator.evidence.rules import Case
from generator.scaffold.inference import Inferred

_REST_OF_LINE = r"(\S(?:.*\S)?)"


def for_text(fields: list[Inferred], cases: list[Case], file: str) -> tuple[list[Inferred], list[Case]]:
    """All that a pattern picks is text, so the schema asks for no more, and the rules do the judging."""
    for case in cases:
        for field in fields:
            answer = case.expected.get(field.name)
            if isinstance(answer, dict | list | None) or not re.fullmatch(_REST_OF_LINE, _spelled(answer).strip()):
                cause = f"a plain-text answer is one line of text or a number, found {shown(answer)}"
                raise refusal(file, f"line {case.line}, {field.name}", cause, "Change it, or leave out --output text.")
    fields = [_text_field(field) for field in fields]
    rewritten = []
    for case in cases:
        expected = {field.name: field.answers[case.id] for field in fields}
        rewritten.append(case._replace(expected=expected, example=case.example or reply(expected)))
    return fields, rewritten


def patterns(fields: list[Inferred]) -> dict[str, str]:
    """A lone answer is the reply's last line, with or without its name; several need their names."""
    optional = "?" if len(fields) == 1 else ""
    return {field.name: rf"(?im)^[ \t]*(?:{re.escape(field.name)}:[ \t]*){optional}{_REST_OF_LINE}" for field in fields}


def reply(answers: Mapping[str, Any]) -> str:
    return "\n".join(f"{name}: {_spelled(answer)}" for name, answer in answers.items())


def _text_field(field: Inferred) -> Inferred:
    text = field._replace(schema={"type": "string"})
    if field.schema["type"] == "number":
        return text._replace(rule={"rule": "number", "thousands": ","})
    labels = ["false", "true"] if field.schema["type"] == "boolean" else field.labels
    rule = {"rule": "equals", "whitespace": "collapse"} | ({"case": "fold"} if labels else {})
    return text._replace(rule=rule, labels=labels, answers={key: _spelled(v) for key, v in field.answers.items()})


def _spelled(answer: Any) -> str:
    return answer if isinstance(answer, str) else jsontext.dumps(answer)
