"""The patterns of a new kit whose replies are plain text.

A pattern must find an answer however a model dresses it, and find nothing in a reply that gives none, or two.
Readers meet them in kit.yaml, so each is written in lines that say what they match.
"""

import re

from generator.ingest.kits.fields import InferredField

_CANNOT = r"can(?:\s?not|.t)(?!\sbe)|won.t|do(?:n.t|\snot)\sknow"
_DECLINES = rf"\bI(?:\s(?:{_CANNOT})|(?:\sam|.m)\s(?:unable|not\sable|not\ssure))\b"
_SMALL_TALK = r"\b(?:sorry|hope\s(?:this|that|it)\shelps|let\sme\sknow)\b"
_ROOM_FOR_DRESSING = 8  # characters that emphasis and a full stop may add to a bare answer

# By decimal mark. Beside a decimal comma, a point parts thousands or, where it cannot, is a decimal mark too.
_DIGITS = {"point": r"\.?\d++(?:(?:,|\{,\})\d{3})*+(?:\.\d+)?+", "comma": r"\d++(?:\.\d+)*+(?:(?:,|\{,\})\d+)?+"}
_NOT_ALONE = r"[-.,/:]\d|\^|\{,|[*$]*\sor\s\W*\d|\s?(?:hundred|thousand|[mb]illion|trillion)\b"
_BEFORE_NUMBER = r"(?:(?!not|frac|sqrt)[^\d\n^}])"
_NO_DENIAL = r"(?:(?!\b(?:not|if|whether)\b|n['’]t)[^.!?\n])*?"

_Line = tuple[str, str]  # a piece of a pattern, and what it matches


def patterns(fields: list[InferredField]) -> dict[str, list[str]]:
    """Several answers need their names. A lone one may also stand in a sentence, or by itself."""
    if len(fields) > 1:
        return {field.name: [_after_name(field, re.escape(field.name))] for field in fields}
    [field] = fields
    name = "answer" if field.name.lower() == "answer" else f"(?:answer|{re.escape(field.name)})"
    if field.rule.rule == "number":
        return {field.name: _for_number(field, name)}
    return {field.name: _for_letter(name) if are_letters(field) else _for_words(field, name)}


def are_letters(field: InferredField) -> bool:
    return all(isinstance(answer, str) and re.fullmatch("[A-Z]", answer) for answer in field.answers.values())


def _pattern(flags: str, *lines: _Line) -> str:
    return f"(?{flags}x)\n" + "".join(f"(?# {about} ) {piece}\n" for piece, about in lines)


def _after_name(field: InferredField, name: str) -> str:
    start = (rf"^[-#>*_ \t]*(?:final\s)?{name}[*_]*:", "a line that names the answer")
    if field.rule.rule == "number":
        working = (rf"(?:[-+*/×$.,\d ]+=)?+{_BEFORE_NUMBER}{{0,20}}?", "any sum or words")
        return _pattern("im", start, working, *_lone_number(field))
    return _pattern("im", start, (r"(?:[*_]+\s)?+\s*+", "emphasis"), *_no_refusal(field), ("(.+)", "the rest of it"))


def _lone_number(field: InferredField) -> list[_Line]:
    digits = _DIGITS[field.rule.decimal or "point"]
    return [
        (rf"((?:(?<!\w)[-−])?[$€£¥]?{digits}(?:e[-+]?\d+)?+)", "the number"),
        (f"(?!{_NOT_ALONE})", "not 1/2, 3 or 4, 5 million"),
    ]


def _for_number(field: InferredField, name: str) -> list[str]:
    number = _lone_number(field)
    boxed = (rf"\\boxed\{{(?:[^{{}}=\n]{{0,40}}=)?+{_BEFORE_NUMBER}{{0,12}}?", "a box")
    stated = (rf"{name}\sis[^\w\n]{{1,6}}?", "the words that bring in the answer")
    named = rf"\\boxed|{name}(?:[*_]*:|\sis)[^\w\n]{{0,9}}\d[\d.,]*+(?!\ *[-+*/×=]\ )"
    otherwise = [(rf"\A(?!.*(?:{named}))", "a reply that names no answer"), (f"(?!.*{_DECLINES})", "no refusal")]
    start = (rf"(?:.*{name}[*_]*:[*_]*+)?\s*+[*_]*+", "its first line, or the one under the answer's name")
    first_line = [start, *number, (r"[*_]*+[ \r]*+\n[\s*_#]*+[^\W\d]", "alone there, above an explanation")]
    anywhere = [
        (r".*?(?<![-−$€£¥\d/^])(?<!\d[.,:])(?<!\d\sor\s)(?<!not\s)", "any text, but not the start of 1/2, 3 or 4"),
        (r"(?<!frac\{)(?<!sqrt\{)(?<![}^]\{)(?<!,\})", "nor of a formula"),
    ]
    return [
        _after_name(field, name),
        _pattern("i", boxed, *number, (r"(?![^\d}^\n]{0,12}\d)", "alone in it")),
        _pattern("i", stated, *number, (r"(?!\ *[-+*/×=]\ *\d)", "not a sum")),
        _pattern("is", *otherwise, *first_line),
        _pattern("is", *otherwise, *anywhere, *number, (r"(?:\^\d|\D)*+\Z", "the reply's last")),
    ]


def _for_letter(name: str) -> list[str]:
    """In multiple choice, the letter is often followed by the choice's text."""
    letter = r"(?!I[ '’][a-z])[A-Z](?![A-Za-z])"
    joined = r"[)*]*(?:,?\s(?:and|or|&)\s|[,/]\ ?)[(*]*"
    # All the letters of "A and B" are taken, so that they pass for neither.
    letters = (rf"({letter}(?:{joined}{letter}(?!\sis\b))*+)", "the letter, or several, which are no right answer")
    best = r"\b(?:correct|right|best)\s(?:option|choice)[*_]*(?:\sis|:)"
    chosen = rf"{best}|\bI(?:\swould|\swill|.d|.ll)?\s(?:choose|pick|go\swith)"
    gap = (r"[\W_]{1,9}(?i:(?:option|choice)[\W_]{1,3})?", "emphasis, or the word option")
    return [
        _pattern("", (rf"(?i:{name}[*_]*(?:\sis|:))", "the words that bring in the answer"), gap, letters),
        _pattern("", (r"\\boxed\{(?:\\text(?:bf)?\{)?\W?([A-Z])\W?\}", "a letter in a box")),
        _pattern("", (f"(?i:{chosen})", "the words that bring in a choice"), gap, letters),
        _pattern("", (rf"\A[\W_]*([A-Z])(?!{joined}{letter})[).:]\s", "a letter that opens the reply")),
        _pattern(
            "im",
            (rf"^[^\w\n]{{0,9}}(?:(?:{name}|option|choice)[^\w\n]{{1,9}})?", "a line that holds nothing but"),
            (r"([A-Z])[^\w\n]{0,9}$", "a letter"),
        ),
    ]


def _for_words(field: InferredField, name: str) -> list[str]:
    guard = _no_refusal(field)
    longest = max(map(len, field.answers.values()))
    short = f"(.{{1,{longest + _ROOM_FOR_DRESSING}}}+)"
    stated = _pattern("im", (rf"{name}\sis:?\ ", "the words that bring in the answer"), (f"{short}$", "a short text"))
    alone = _pattern("im", ("^", "a line"), *guard, (rf"(?=.*\w){short}(?<![:?!])$", "that is short, and asks nothing"))
    if not field.labels:
        sentence = (rf"{_NO_DENIAL}\sis\ ", "a lone sentence that denies nothing, up to its verb")
        ending = _pattern(
            "i", (r"\A\s*+", "the reply's start"), *guard, sentence, (rf"{short}(?<![:?])\s*\Z", "its short end")
        )
        return [_after_name(field, name), stated, alone, ending]
    labels = "|".join(map(re.escape, sorted(field.labels, key=len, reverse=True)))
    label = [
        (f"({labels})", "a label"),
        (r"""[*_"]*+(?=\ *(?:[,.;:!(}–—]|-\ |\r?$))""", "that ends its phrase"),
        (rf"(?!,\ (?:or\ |and\ )?(?:{labels})\b\ *(?:[,.]|or\b|and\b|$))", "and starts no list of labels"),
    ]
    emphasis = r"""[ *_"#]{0,9}+"""
    return [
        _pattern("im", (rf"{name}[*_]*(?:\sis:?|:){emphasis}", "the words that bring in the answer"), *label),
        _after_name(field, name),
        stated,
        _pattern("im", (rf"\A\s*+{emphasis}", "the reply's start"), *guard, *label),
        _pattern("im", (rf"(?:^|[.!?]\s){_NO_DENIAL}(?:\bis|:){emphasis}", "a sentence that denies nothing"), *label),
        alone,
    ]


def _no_refusal(field: InferredField) -> list[_Line]:
    """Unless a right answer sounds like one."""
    no_answer = f"{_DECLINES}|{_SMALL_TALK}"
    if any(re.search(no_answer, answer, re.IGNORECASE) for answer in field.answers.values()):
        return []
    return [(f"(?!.*{_DECLINES})", "no refusal"), (f"(?!.*{_SMALL_TALK})", "no small talk")]
