"""Whether a field's answers come from a closed set, and which."""

import re
from collections import Counter

from generator.evidence import jsontext
from generator.evidence.kits.cases import Case
from generator.evidence.problems import refusal, shown, suggestion
from generator.evidence.records.values import Json
from generator.evidence.scoring.equality import nfc
from generator.ingest.kits.choices import Choices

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
