"""The fields of a new kit, inferred from its expected answers: each one's rule, and its labels if it has any."""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.kits.cases import Case
from generator.evidence.pointers import field_key
from generator.evidence.problems import listed, refusal, shown, suggestion
from generator.evidence.records.kits import AnswerKind, RuleSettings
from generator.evidence.records.values import Json
from generator.evidence.scoring.equality import nfc
from generator.evidence.scoring.rules import RULES, Field
from generator.ingest.kits.cells import Choices, are_assertions, share_of_amounts, spelled

_TYPES = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}
_TYPES |= dict.fromkeys([int, float, Decimal], "number")  # never "integer": 2.5 for 2 is a wrong answer, in good form
_LONG_ANSWER_WORDS = 12
_LABEL = re.compile(r"(?=.*[^\W\d]).{1,100}(?<![.!?])")
_CLASS_NUMBER = re.compile("0|[1-9][0-9]?")
_MOST_LABELS = 20
_CASES_SEARCHED = 200
_CHOICE_LETTERS = "ABCDEFGHIJ"
_MARKED_CHOICE = re.compile(r'(?:\b|\\n)([A-J])[).:"]')  # in an input's JSON


class InferredField(NamedTuple):
    """One field of a new kit, with the rule and the labels that its expected answers suggest."""

    name: str
    rule: RuleSettings
    labels: list[str]  # empty unless the answers come from a closed set
    answers: dict[str, Json]  # a right answer, by case ID

    @property
    def key(self) -> str:
        """The field's name in kit.yaml, where a name that starts with a slash is a JSON Pointer."""
        return field_key((self.name,))

    @property
    def traits(self) -> type[Field]:
        return RULES[self.rule.rule]

    @property
    def types(self) -> list[str]:
        return types_of(list(self.answers.values()))

    @property
    def description(self) -> str:
        """What an answer is, in words for the author and the prompt."""
        if self.rule.kind == "number":
            return "number"
        if self.labels:
            return f"one of {listed(self.labels, len(self.labels))}" + (" or null" if "null" in self.types else "")
        if self.traits.key_lists_checks:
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


def for_free_replies(
    fields: list[InferredField], cases: list[Case], choices: Choices, file: str
) -> tuple[list[InferredField], list[Case]]:
    """Adapt fields and cases to replies in prose: each field gets the rule `answer`, with expected answers to suit."""
    for case in cases:
        for field in fields:
            key = case.expected.get(field.name)
            if not all(map(is_scalar, key if isinstance(key, list) and key else [key])):
                cause = f"a free reply needs a key that is a text, a number or a list of them, found {shown(key)}"
                remedy = "Fill it in, or delete the row. Keys of other kinds need replies in JSON."
                raise refusal(file, f"line {case.line}, {field.name}", cause, remedy, "shape")
    fields = [_answer_field(field.name, cases, choices, file) for field in fields]
    return fields, [case._replace(expected={field.name: field.answers[case.id] for field in fields}) for case in cases]


def _answer_field(name: str, cases: list[Case], choices: Choices, file: str) -> InferredField:
    keyed = [(case, case.expected[name]) for case in cases]
    keys = [item for _, key in keyed for item in (key if isinstance(key, list) else [key])]
    kind: AnswerKind = "text"
    if name not in (*choices.text, *choices.labels) and 2 * share_of_amounts(keys) > 1:
        kind = "number"
    elif name not in choices.text:
        are_letters = 2 * sum(map(_is_letter, map(spelled, keys))) > len(keys)
        kind = "choice" if are_letters or answer_labels(name, "choice", keyed, choices, file) else "text"
    labels = answer_labels(name, kind, keyed, choices, file)
    rule = RuleSettings(
        "answer", kind=kind, decimal="comma" if kind == "number" and choices.decimal == "comma" else None
    )
    # A confusion matrix compares each key with the label that was answered, which is text.
    return InferredField(name, rule, labels, {case.id: spelled(key).strip() if labels else key for case, key in keyed})


def answer_labels(
    name: str, kind: AnswerKind, keyed: list[tuple[Case, Json]], choices: Choices, file: str
) -> list[str]:
    """Return the fixed set of answers that a field with the rule `answer` chooses from, or [] if it has no such set.

    Numbers form such a set only if they are few, small and whole.
    """
    if kind == "text" or not all(is_scalar(key) for _, key in keyed):
        return []
    texts = [(case, spelled(key).strip()) for case, key in keyed]
    if {type(key) for _, key in keyed} == {bool}:
        return ["false", "true"]
    if kind == "choice":
        return labels_of(name, texts, choices._replace(text=()), file)
    counts = Counter(text for _, text in texts)
    return sorted(counts, key=int) if all(map(_CLASS_NUMBER.fullmatch, counts)) and _recur(counts) else []


def _is_letter(text: str) -> bool:
    return bool(re.fullmatch(r"\(?[A-Za-j]\)?", text))


def types_of(values: list[Json]) -> list[str]:
    """The JSON types of some values, with null last. A field that is always null also allows a string."""
    types = sorted({_TYPES[type(value)] for value in values}, key=lambda name: (name == "null", name))
    return ["string", *types] if types in ([], ["null"]) else types


def is_scalar(key: Json) -> bool:
    return not isinstance(key, dict | list | None) and bool(spelled(key).strip())


def has_repeats(items: list[Json]) -> bool:
    return len(set(map(jsontext.dumps, items))) < len(items)


def cautions(field: InferredField, cases: list[Case]) -> list[str]:
    """Warnings about a field's expected answers, for the author to look over."""
    name, answers = field.name, list(field.answers.values())
    found = []
    if len(answers) < len(cases):
        first = next(case.line for case in cases if case.id not in field.answers)
        meaning = "it counts as an empty list" if field.traits.counts_members else "a reply must leave it out"
        found.append(f"{name} is absent from some cases (first on line {first}); there, {meaning}.")
    if len(set(field.types) - {"null"}) > 1 and not field.traits.reads_reply:
        found.append(f'{name} mixes types, and a reply must match each: "1" is not 1.')
    if all(isinstance(case.input, dict) and field.answers.get(case.id) in case.input.values() for case in cases):
        found.append(f"In every case, the input holds the very answer to {name}. If that is a leak, take it out.")
    if field.traits.key_is_label and not field.traits.reads_reply:
        if "array" in field.types:
            found.append(f"{name} must match as a list, in order. The rules `set` and `one_of` are looser.")
        if any(isinstance(answer, str) and len(answer.split()) > _LONG_ANSWER_WORDS for answer in answers):
            found.append(f"{name} has long answers, which must match word for word. The rule `graded` may suit it.")
    return found


def right_output(case: Case) -> dict[str, Json]:
    """A right reply to a case: its `example` if that is a JSON object, and otherwise its `expected`."""
    output = jsontext.parsed_if_json(case.example) if isinstance(case.example, str) else None
    return output if isinstance(output, dict) else case.expected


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
        return RuleSettings("set", repeats="count" if any(map(has_repeats, answers)) else None)
    if "string" in types and not labels:
        return RuleSettings("equals", whitespace="collapse")
    return RuleSettings("equals")


def refuse_unknown_fields(names: list[str], choices: Choices, file: str) -> None:
    for option, chosen in (("--labels", choices.labels), ("--text", choices.text)):
        for name in chosen:
            if name not in names:
                raise refusal(
                    file, option, f"the answer has no field {shown(name)}", suggestion(name, names), "missing"
                )


def labels_of(name: str, answered: list[tuple[Case, Json]], choices: Choices, file: str) -> list[str]:
    """Return the fixed set of answers that a field chooses from, or [] if it has no such set.

    `answered` pairs each case with its right answer.
    """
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
    """The letters of a multiple-choice task, including any that the inputs offer and that are never right."""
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
    """Whether the answers seem to come from a fixed set of labels. If in doubt no, since the prompt would list them."""
    counts = Counter(answer.casefold() for _, answer in given)
    if counts.keys() in ({"yes", "no"}, {"true", "false"}):
        return True
    if not _recur(counts) or not all(map(_LABEL.fullmatch, counts)):
        return False
    # An answer that is copied out of its input is no label, unless the input offers all of them.
    inputs = ((jsontext.dumps(case.input).casefold(), answer.casefold()) for case, answer in given)
    return not all(
        len(answer) > 1 and answer in text and not all(label in text for label in counts) for text, answer in inputs
    )


def _recur(counts: Counter[str]) -> bool:
    """Whether a few answers recur so often that a new one is unlikely, by the Good-Turing estimate."""
    return 2 <= len(counts) <= _MOST_LABELS and 10 * sum(count == 1 for count in counts.values()) <= counts.total()
