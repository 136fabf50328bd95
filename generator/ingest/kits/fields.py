"""The fields of a new kit, inferred from its expected answers: each one's rule, and its labels if it has any."""

import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.kits.cases import Case
from generator.evidence.pointers import field_key
from generator.evidence.problems import listed, refusal, shown, suggestion
from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.values import Json
from generator.evidence.scoring.equality import nfc
from generator.ingest.kits.cells import Choices, are_assertions
from generator.ingest.kits.schemas import types_of

_LONG_ANSWER_WORDS = 12


class InferredField(NamedTuple):
    name: str
    rule: RuleSettings
    labels: list[str]  # empty unless the answers come from a closed set
    answers: dict[str, Json]  # a right answer, by case ID

    @property
    def key(self) -> str:
        """In kit.yaml, where a key that starts with a slash is a JSON Pointer."""
        return field_key((self.name,))

    @property
    def types(self) -> list[str]:
        return types_of(list(self.answers.values()))

    @property
    def kind(self) -> str:
        """In words, for the author and the prompt."""
        if self.labels:
            return f"one of {listed(self.labels, len(self.labels))}" + (" or null" if "null" in self.types else "")
        if self.rule.rule == "assertions":
            return "text, held to each case's own checks"
        return " or ".join(self.types).replace("string", "text")


def infer_fields(cases: list[Case], choices: Choices, file: str) -> list[InferredField]:
    outputs = [(case, right_output(case)) for case in cases]
    names = list(dict.fromkeys(name for _, output in outputs for name in output))
    refuse_unknown_fields(names, choices, file)
    fields = []
    for name in names:
        answered = [(case, output[name]) for case, output in outputs if name in output]
        labels = labels_of(name, answered, choices, file)
        rule = _rule_for(name, answered, labels, is_sparse=len(answered) < len(cases))
        fields.append(InferredField(name, rule, labels, {case.id: answer for case, answer in answered}))
    return fields


def cautions(field: InferredField, cases: list[Case]) -> list[str]:
    """What the author should look over."""
    name, answers = field.name, list(field.answers.values())
    found = []
    if len(answers) < len(cases):
        first = next(case.line for case in cases if case.id not in field.answers)
        meaning = "it counts as an empty list" if field.rule.rule == "set" else "a reply must leave it out"
        found.append(f"{name} is absent from some cases (first on line {first}); there, {meaning}.")
    if len(set(field.types) - {"null"}) > 1:
        found.append(f'{name} mixes types, and a reply must match each: "1" is not 1.')
    if all(isinstance(case.input, dict) and field.answers.get(case.id) in case.input.values() for case in cases):
        found.append(f"In every case, the input holds the very answer to {name}. If that is a leak, take it out.")
    if field.rule.rule == "equals":
        if "array" in field.types:
            found.append(f"{name} must match as a list, in order. The rules `set` and `one_of` are looser.")
        if any(isinstance(answer, str) and len(answer.split()) > _LONG_ANSWER_WORDS for answer in answers):
            found.append(f"{name} has long answers, which must match word for word. The rule `graded` may suit it.")
    return found


def right_output(case: Case) -> dict[str, Json]:
    """A case's `example` shows the output's form where `expected` does not, as with a list of accepted answers."""
    if isinstance(case.example, str):
        with suppress(ValueError):
            if isinstance(output := jsontext.parse_strictly(jsontext.encode(case.example)), dict):
                return output
    return case.expected


def _rule_for(name: str, answered: list[tuple[Case, Json]], labels: list[str], *, is_sparse: bool) -> RuleSettings:
    if not any(name in case.expected for case, _ in answered):
        return RuleSettings("human_review")
    keys = [case.expected.get(name) for case, _ in answered]
    answers = [answer for _, answer in answered]
    if all(map(are_assertions, keys)):
        return RuleSettings("assertions")
    if all(isinstance(key, list) and answer in key for key, answer in zip(keys, answers, strict=True)):
        return RuleSettings("one_of")
    types = types_of(answers)
    if is_sparse and types == ["array"]:  # under `equals`, an empty list would be wrong where the key has none
        return RuleSettings("set")
    if "string" in types and not labels:
        return RuleSettings("equals", whitespace="collapse")
    return RuleSettings("equals")


_LABEL = re.compile(r"[^\W\d_][\w/&+-]{0,30}(?: [\w/&+-]{1,20}){0,2}")
_MOST_LABELS = 20
_CASES_SEARCHED = 200
_CHOICE_LETTERS = "ABCDEFGHIJ"
_MARKED_CHOICE = re.compile(r'(?:\b|\\n)([A-J])[).:"]')  # in an input's JSON


def refuse_unknown_fields(names: list[str], choices: Choices, file: str) -> None:
    for option, chosen in (("--labels", choices.labels), ("--text", choices.text)):
        for name in chosen:
            if name not in names:
                raise refusal(
                    file, option, f"the answer has no field {shown(name)}", suggestion(name, names), "missing"
                )


def labels_of(name: str, answered: list[tuple[Case, Json]], choices: Choices, file: str) -> list[str]:
    """`answered` has each case with its right answer to this field. Free answers give no labels."""
    given = [(case, answer) for case, answer in answered if answer is not None]
    if not all(isinstance(answer, str) for _, answer in given):
        if name in choices.labels or name in choices.text:
            remedy = "Put them in quotes, or leave the field out of --labels and --text."
            raise refusal(file, "", f"the answers in {shown(name)} are not all text", remedy, "shape")
        return []
    given = [(case, nfc(answer)) for case, answer in given]
    if name not in choices.labels and (name in choices.text or not _look_closed(given)):
        return []
    spellings: dict[str, str] = {}
    for case, answer in given:
        if (first := spellings.setdefault(answer.casefold(), answer)) != answer:
            cause = f"the label {shown(answer)} is spelled {shown(first)} in an earlier case"
            remedy = f"Spell it one way or, if both are meant, add --text {shown(name)}."
            raise refusal(file, f"line {case.line}, {name}", cause, remedy, "ambiguous")
    return sorted({*spellings.values(), *_letters_on_offer(given)})


def _letters_on_offer(given: list[tuple[Case, str]]) -> str:
    """In multiple choice, a letter that is never right is still an answer, and a prompt must not rule it out."""
    answers = {answer for _, answer in given}
    if not answers or not answers <= set(_CHOICE_LETTERS):
        return ""
    inputs = jsontext.dumps([case.input for case, _ in given[:_CASES_SEARCHED]])
    marked = set(_MARKED_CHOICE.findall(inputs))
    count = _CHOICE_LETTERS.index(max(answers)) + 1
    while _CHOICE_LETTERS[count : count + 1] in marked:
        count += 1
    return _CHOICE_LETTERS[:count] if "A" in answers | marked else ""


def _look_closed(given: list[tuple[Case, str]]) -> bool:
    """A wrong guess here lists free answers in the prompt and files wrong ones as malformed, so doubt means no."""
    counts = Counter(answer.casefold() for _, answer in given)
    if counts.keys() in ({"yes", "no"}, {"true", "false"}):
        return True
    if not 2 <= len(counts) <= _MOST_LABELS or not all(map(_LABEL.fullmatch, counts)):
        return False
    # The share of answers seen only once estimates the chance that the next one is new (Good-Turing).
    seen_once = sum(count == 1 for count in counts.values())
    are_copied_out = all(
        len(answer) > 1 and answer.casefold() in jsontext.dumps(case.input).casefold() for case, answer in given
    )
    return 10 * seen_once <= len(given) and not are_copied_out
