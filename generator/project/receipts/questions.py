"""Checking that a log imported from another tool asked the same questions as the kit's cases.

A harness wraps a question in a template, examples and chat roles, so the two texts are seldom equal. They agree when
the case's texts are all there, word for word, in what the model was shown.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.problems import Problems, listed, shown
from generator.evidence.records.attempts import Asked, Placed
from generator.evidence.records.values import Json
from generator.providers.lookup import mapping_in

# A word or a sign, but no punctuation that a template may change. From Thai on, scripts may have no spaces.
_WORD = r"""[^\W_\u0e00-\U0010ffff]+|[^\s.,:;?!()'"`*_\\\u2018-\u201d\u3002\uff01\uff0c\uff1a\uff1f]"""
_LABEL_WORDS, _LABEL_CHARACTERS = 3, 40


def check_questions(attempts: Iterable[Placed], kit: Kit, file: str) -> None:
    """Refuse each attempt whose logged question differs from the question of its case in the kit.

    The logged question, `attempt.asked`, is then cleared, so that it is not written to the receipt.
    """
    problems = Problems()
    for attempt, place in attempts:
        case = kit.cases.get(attempt.case_id)
        if attempt.asked and case and (found := difference(attempt.asked, case, kit)):
            cause = f"this answers another question than case {shown(case.id)} of {kit.ref}: {found}"
            remedy = "Score it against the kit that asked it. `add` makes that kit from the log."
            problems.add(file, place, cause, remedy, "question")
        attempt.asked = None
    problems.raise_any()


def difference(asked: Asked, case: Case, kit: Kit) -> str | None:
    """Return a message that says how the logged question differs from the kit's case, or None if they agree."""
    if asked.reordered and any(field.is_recomputed for field in kit.fields):
        return "the harness shuffled the choices for this attempt, so its letters are not the kit's"
    if asked.input == case.input and not asked.choices:
        return None
    seen = words_in([asked.input, asked.prompt, asked.choices])
    if seen in ("", words_in(case.id)):  # a log that only names the case shows no question
        return None
    for name, value in mapping_in(asked.input).items():
        if name in mapping_in(case.input) and not _alike(value, case.input[name]):
            return f"its {name} is {shown(value)}, and the kit's is {shown(case.input[name])}"
    # A kit may hold the question and its choices in one text, which the log keeps apart.
    is_within_case = bool(asked.choices) and holds(words_in(case.input), words_in(asked.input))
    if not is_within_case and not _is_shown(case.input, seen):
        return f"the log shows {shown(asked.input or asked.prompt)}, and the kit asks {shown(case.input)}"
    return _difference_in_choices(asked, case, kit) if asked.choices else None


def difference_between(first: Asked, second: Asked) -> str | None:
    """Return a message that says how two logs' questions for the same case ID differ, or None if they agree.

    Two questions agree even if one has extra text around it, such as a template.
    """
    ours, theirs = words_in(first.input), words_in(second.input)
    if first.input != second.input and not holds(ours, theirs) and not holds(theirs, ours):
        return f"the question is {shown(second.input)} here, and {shown(first.input)}"
    if first.choices != second.choices:
        return f"the choices are {listed(second.choices) or 'absent'} here, and {listed(first.choices) or 'absent'}"
    if first.key != second.key and None not in (first.key, second.key):
        return f"the key is {shown(second.key)} here, and {shown(first.key)}"
    return None


def words_in(value: Json) -> str:
    """Return all the text in a JSON value as one string of lower-case words, with one space between them."""
    text = unicodedata.normalize("NFC", "\n".join(_texts(value))).casefold()
    return " ".join(re.findall(_WORD, text))


def holds(words: str, part: str) -> bool:
    """Whether `words` contain `part`, both from `words_in`. Only whole words count: "item 1" is not in "item 10"."""
    return not part or f" {part} " in f" {words} "


def _texts(value: Json) -> Iterator[str]:
    if isinstance(value, dict):
        # A conversation's roles and tools are no part of its words.
        skipped = ("role",) if "content" in value else ("tools",) if "messages" in value else ()
        value = [item for key, item in value.items() if key not in skipped]
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif value is not None:
        yield str(value)


def _is_shown(case_input: Json, seen: str) -> bool:
    """Whether the logged text `seen` contains every text of a case's input, except short labels such as a topic."""
    texts = list(_texts(case_input))
    absent = [text for text in texts if not holds(seen, words_in(text))]
    longest = max(map(len, texts), default=0)
    return all(len(text) < longest and _is_label(text) for text in absent)


def _is_label(text: str) -> bool:
    is_short = len(text) <= _LABEL_CHARACTERS and len(text.split()) <= _LABEL_WORDS
    return is_short and not text.endswith(("?", "\uff1f"))


def _alike(first: Json, second: Json) -> bool:
    """Whether the longer value has all the words of the shorter, in order. "A) cat B) dog" is like "cat dog"."""
    shorter, longer = sorted([words_in(first), words_in(second)], key=len)
    return _in_order(shorter.split(), longer)


def _in_order(parts: Iterable[str], words: str) -> bool:
    text, start = f" {words} ", 0
    for part in filter(None, parts):
        found = text.find(f" {part} ", start)
        if found < 0:
            return False
        start = found + len(part) + 1
    return True


def _difference_in_choices(asked: Asked, case: Case, kit: Kit) -> str | None:
    choices = [words_in(choice) for choice in asked.choices]
    beside_question = f" {words_in(case.input)} ".replace(f" {words_in(asked.input)} ", " ", 1)
    if _in_order(choices, beside_question):
        return None
    if any(holds(beside_question, choice) for choice in choices if choice):
        return f"its choices are {listed(asked.choices)}, which the kit does not have in that order"
    # The kit does not list the choices, so only the letter of the key can show another order.
    letters = [value for value in (asked.key, *case.expected.values()) if isinstance(value, str) and len(value) == 1]
    may_be_corrected = kit.settings.revision is not None
    if len(letters) == 2 and letters[0] == asked.key and letters[0].upper() != letters[1].upper():
        return None if may_be_corrected else f"its key is {shown(letters[0])}, and the kit's is {shown(letters[1])}"
    return None
