"""Answers and expected answers as text, written so that two that differ never look the same."""

import re
import unicodedata

from generator.evidence import jsontext
from generator.evidence.pointers import ABSENT
from generator.evidence.records.values import Json
from generator.language.language import Language

LONGEST_VALUE = 300

_CONTEXT = 20  # characters on each side of a difference
_SPACES = re.compile("  +")
_BLANK_LETTERS = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0]")


def value_text(value: Json, t: Language) -> str:
    """A value as JSON, shortened if it is long."""
    return t("reason.absent") if value is ABSENT else written_value(jsontext.dumps(value))


def written_value(json_text: str) -> str:
    text = _SPACES.sub(lambda run: "␣" * len(run[0]), with_escapes(json_text[:LONGEST_VALUE]))
    return text if len(json_text) <= LONGEST_VALUE else text + "…"


def with_escapes(json_text: str) -> str:
    """The same JSON, with an escape for each character that has no shape or looks like a space."""
    if json_text.isascii():
        return json_text
    return "".join([_escape(character) if _is_unseen(character) else character for character in json_text])


def first_difference(expected: Json, answered: Json, t: Language) -> str:
    """A sentence that locates the first difference between two values, if it is hard to see. Else empty."""
    if expected is ABSENT or answered is ABSENT:
        return ""
    are_texts = isinstance(expected, str) and isinstance(answered, str)
    ours, theirs = (value if are_texts else jsontext.dumps(value, sort_keys=True) for value in (expected, answered))
    position = shared_length(ours, theirs)
    is_late = position > 2 * _CONTEXT
    if ours == theirs or not (is_late or _look_alike(ours, theirs, position)):
        return ""
    excerpts = {"expected": _excerpt(ours, position, t), "answered": _excerpt(theirs, position, t)}
    return t("reason.difference", n=position + 1, **excerpts)


def closest(options: list[Json], answered: Json) -> Json:
    """The option that shares the longest prefix with the answer."""
    written = "" if answered is ABSENT else jsontext.dumps(answered)
    return max(options, key=lambda option: shared_length(jsontext.dumps(option), written))


def shared_length(first: str, second: str) -> int:
    """How many characters two texts have in common at their start."""
    differing = (place for place, (ours, theirs) in enumerate(zip(first, second, strict=False)) if ours != theirs)
    return next(differing, min(len(first), len(second)))


def _look_alike(first: str, second: str, position: int) -> bool:
    if _shapes(first) == _shapes(second):
        return True
    # Letters of two scripts can look the same, such as a Cyrillic one in a Latin word.
    scripts = {unicodedata.name(text[position], "").partition(" ")[0] for text in (first, second) if text[position:]}
    return len(first) == len(second) and len(scripts) == 2 and (first[position] + second[position]).isalpha()


def _shapes(text: str) -> str:
    kept = [character for character in text if character != " " and not _is_unseen(character)]
    return unicodedata.normalize("NFKC", "".join(kept))


def _excerpt(text: str, position: int, t: Language) -> str:
    start, end = max(position - _CONTEXT, 0), position + _CONTEXT
    around = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
    there = f"U+{ord(text[position]):04X}" if text[position:] else t("reason.end_of_text")
    return f"{written_value(jsontext.dumps(around))} ({there})"


def _is_unseen(character: str) -> bool:
    return not character.isprintable() or bool(_BLANK_LETTERS.match(character))


def _escape(character: str) -> str:
    units = character.encode("utf-16-be", "surrogatepass").hex()
    return "".join(f"\\u{units[start : start + 4]}" for start in range(0, len(units), 4))
