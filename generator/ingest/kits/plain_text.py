"""Kits whose replies are plain text, from which patterns pick the answers."""

from collections.abc import Mapping

from generator.evidence.kits.cases import Case
from generator.evidence.problems import refusal, shown
from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.values import Json
from generator.ingest.kits.cells import spelled
from generator.ingest.kits.fields import InferredField
from generator.ingest.kits.patterns import are_letters


def number_rule(decimal: str | None) -> RuleSettings:
    """For numerals that stand in a text, with this decimal mark."""
    if decimal == "comma":
        return RuleSettings("number", thousands=".", decimal="comma", find="first")
    return RuleSettings("number", thousands=",", find="first")


def for_text(
    fields: list[InferredField], cases: list[Case], decimal: str | None, file: str
) -> tuple[list[InferredField], list[Case]]:
    """All that a pattern picks is text, so true and false become labels, and the rules allow for Markdown."""
    for case in cases:
        for field in fields:
            if not is_one_line(answer := case.expected.get(field.name)):
                cause = f"a plain-text answer is one line of text or a number, found {shown(answer)}"
                remedy = "Change it, or have the replies be JSON."
                raise refusal(file, f"line {case.line}, {field.name}", cause, remedy, "shape")
    fields = [_text_field(field, decimal) for field in fields]
    return fields, [case._replace(expected={field.name: field.answers[case.id] for field in fields}) for case in cases]


def is_one_line(answer: Json) -> bool:
    return not isinstance(answer, dict | list | None) and len(spelled(answer).strip().splitlines()) == 1


def reply(answers: Mapping[str, Json]) -> str:
    return "\n".join(f"{name}: {spelled(answer)}" for name, answer in answers.items())


def _text_field(field: InferredField, decimal: str | None) -> InferredField:
    if field.types == ["number"]:
        return field._replace(rule=number_rule(decimal))
    labels = ["false", "true"] if field.types == ["boolean"] else field.labels
    answers = {case_id: spelled(answer).strip() for case_id, answer in field.answers.items()}
    rule = RuleSettings("equals", whitespace="collapse")
    if labels or are_letters(field):
        rule.case = "fold"
    # Where a sign at an end is part of an answer, as in C# or 5%, it has to count.
    if all(answer[0].isalnum() and answer.rstrip(".!?)")[-1].isalnum() for answer in answers.values()):
        rule.ignore = "punctuation"
    return field._replace(rule=rule, labels=labels, answers=answers)
