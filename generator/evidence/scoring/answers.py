"""The rule `answer`, which decides whether a reply's final answer is right, clearly wrong, or undecided.

Here `key` is the expected answer. This is part of format 3. A comparison looks only at one case and one reply,
and takes time in proportion to their length.
"""

import json
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.values import Json
from generator.evidence.records.verdicts import Cause
from generator.evidence.scoring.parser import Marked

# How a text compares with the key. `unclear` may be the key in another form, and `none` states no value at all.
Match = Literal["same", "other", "unclear", "none"]

_MOST_LAYERS = 8  # of decoration
_LONGEST_NUMBER = 100  # characters
_ENDING = 200  # characters at the end of a reply, where its answer may be a number in words
_WORDS_OF_A_SENTENCE = 5
# A whole text in quotes or backticks: "Paris".
_QUOTED = re.compile(r"""(?s)"(.*)"|'(.*)'|`(.*)`|“(.*)”|\u2018(.*)’""")
# One layer of emphasis, final stop, heading mark or LaTeX around a whole text: *5*, 5., # 5, $5$, \boxed{5}.
_DECORATED = re.compile(
    r"(?s)\*\*(.+)|(.+)\*\*|\*(.+)\*|_(.+)_|(.*[^.])[.。।]|(.*[^\W\d])!|#+ (.+)"
    r"|\$(.+)\$|\\[(\[](.+)\\[)\]]|\\(?:boxed|text|textbf|mathbf|mathrm)\{([^{}]+)\}"
)
# A run of anything but spaces and punctuation: "New York!" has two. \w would cut a word at each vowel sign.
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~–—\u2018’“”。।\uff0c]+")
# The letter of a choice, alone (group 1) or before more text (groups 2 and 3): "(b)", "Option B", "B. Paris".
_LETTER = re.compile(r"(?s)(?i:option |choice )?(?:\(?([A-Za-z])\)?|[(*]*([A-Z])(?:\)|[.:]\**\s|\*\*|\s[-–(])(.*))")
# A second letter in the text after the first, so that no one choice was made: "(C)", "or C".
_FURTHER_LETTER = re.compile(r"\([A-Z]\)|(?:\b(?:or|and)|^\W*[,/&])\W+[A-Z]\b|\s[A-Z]\)?$")

# Other ways to say yes, and to say no.
_YES = r"(?i)\b(?:yes|yeah|yep|true|correct|right|absolutely|certainly|definitely|indeed|sure|of course)\b"
_NO = r"(?i)\b(?:no|nope|not|never|false|incorrect|wrong)\b|n['’]t\b"
_IN_OTHER_WORDS = dict.fromkeys(("yes", "true"), _YES) | dict.fromkeys(("no", "false"), _NO)

# LaTeX that changes no value: \, and \left, the backslash of \%, and the braces of 1{,}000.
_LATEX_SPACING = re.compile(r"\\[!,; ]|\\(?=[$%])|\\(?:left|right)\b|\\text(?=\{)|\{(?=,\})|(?<=\{,)\}")
# Digits with any separators and exponent: 1,234.5 or .5 or 2e3.
_NUMERAL = r"(?:\d+(?:[.,'’ \u00a0\u202f]\d+)*|\.\d+)(?:[eE][-+]?\d{1,3})?"
# What may follow a numeral: %, a currency sign, degrees, or up to three words, like " km/h".
_UNIT = r"%|[$€£¥₹]|\^?\{?(?:°[CF]?|\\circ)\}?|[ {]+[A-Za-zÀ-ÿ]+(?:[ /][A-Za-zÀ-ÿ]+){0,2}(?:\^?[23²³])?\}?"
# A number with any variable, sign, currency and unit: "x = -$1,200", "5 kg". Groups: two signs, numeral, unit.
_AMOUNT = re.compile(rf"(?:[A-Za-z] ?= ?)?\+?(-?)[$€£¥₹]?(-?)({_NUMERAL})(?:\*\*)? ?({_UNIT})?")
# The amount that opens a phrase: "13 miles" in "13 miles walked", and "13" in "13, which is odd".
_BEFORE_PROSE = re.compile(r"\S+?(?: [a-z]+\b|(?=, which))")
# A fraction of whole numbers: -3/4 or \frac{3}{4}.
_FRACTION = re.compile(r"(-?)(?:(\d+) ?/ ?(\d+)|\\[dt]?frac\{(\d+)\}\{(\d+)\})")
# A number or a multiplier in words: "twelve", "half", "millions".
_NUMBER_WORD = re.compile(
    r"(?i)\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|half|third|quarter"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|dozen|hundred|thousand|[mb]illi\w+|trillion|mil|lakh|crore)s?\b"
)
# A word after a numeral that may change its value, and so is no unit: "5 k", "2 pi", "5 or more".
_NO_UNIT = re.compile(
    r"(?i)\b(?:[a-fijknxyz]|bn|pi|or|and|not|is|if|but|to|plus|minus|more|less|times|over|divided|squared|cubed|factorial)\b"
)
# For each decimal mark, the numerals that are well formed under it: 1,234.5 for the point, 1.234,5 for the comma.
_GROUPED = {
    mark: re.compile(
        rf"(?:\d*|\d{{1,3}}(?:[{separator}'’\s]\d{{2,3}})*[{separator}'’\s]\d{{3}})(?:[{mark}]\d+)?(?:[eE].*)?"
    )
    for mark, separator in (".,", ",.")
}

# A sign that a text is a formula: "x^2", "3 + 4", "2x".
_FORMULA = re.compile(r"[\\^=√]|[\d)] ?[-+*/] ?[\d(]|\b[a-z] ?[-+*/] ?\w|\d[a-z]\b")
# One string, number, word or sign: ['a', 1] has five.
_TOKEN = re.compile(r"""(?s)'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|-?\d+(?:\.\d+)?|\w+|\S""")
# A token that JSON or a Python literal may have: 'a', 1.5, None, a bracket, a comma or a colon.
_TOKEN_OF_DATA = re.compile(r"""(?si)['"].*|-?\d+(?:\.\d+)?|true|false|none|null|[][(){},:]""")


class Comparer:
    """Compares replies with expected answers under one field's settings. `labels` are the schema's allowed values."""

    def __init__(self, settings: RuleSettings, labels: Collection[str] = ()) -> None:
        self._kind = settings.kind
        self._folds_case = bool(settings.case) or settings.kind == "choice"
        self._marks = ",." if settings.decimal else ".,"  # the decimal marks, the likelier one first
        self._tolerance = Fraction(Decimal(settings.tolerance or 0))
        self._listed = {label.casefold() for label in labels}
        self._labels = {self.label(label) for label in labels}

    def judge(self, marked: Marked, key: str, question: Json) -> tuple[bool | None, Cause | None]:
        """Decide whether a reply to `question` is right (True), wrong (False) or undecided (None), with any cause.

        `key` is the expected answer. The last answer that the kit's patterns found decides, unless an earlier one
        contradicts it. If they found none, a short reply is itself the answer.
        """
        answers = marked.answers or ([marked.reply] if _is_short(marked.reply, key) else [])
        matches = {text: self._compare(text, key) for text in set(answers)}
        final = matches[answers[-1]] if answers else "none"
        if final == "unclear" and self._kind == "number" and (opening := _BEFORE_PROSE.match(answers[-1])):
            restated = self._compare(opening[0], key)  # like `13 miles walked on Monday`, after a marked 13
            final = restated if restated in {"same", "other"} & {*matches.values()} else final
        if final == "other" and self._kind == "text" and answers[-1] and not self._numbers(key):
            # Any few words pass for a text, so `Answer: see below` is not final if the key follows it.
            final = "none" if key.casefold() in marked.reply.rpartition(answers[-1])[2].casefold() else final
        if {"same", "other"} <= set(matches.values()):
            return None, "conflict"
        if final == "none":
            may_hold = self._may_hold(marked.reply, key) or _may_mean(marked.reply, key, question)
            return (None, "unmarked") if may_hold else (False, "absent")
        if final == "other" and self._kind == "text" and _may_mean(answers[-1], key, question):
            final = "unclear"
        return (None, "unclear") if final == "unclear" else (final == "same", None)

    def label(self, text: str) -> str | Decimal:
        """The form in which two spellings of one choice are equal: `**(B)**` and `B. Paris` both give `b`."""
        bare = " ".join(_undecorated(text).split())
        if self._kind == "number" and (numbers := self._numbers(bare)):
            return numbers[0]
        letter = _LETTER.fullmatch(bare) if self._kind == "choice" else None
        if letter and not (letter[3] and (_FURTHER_LETTER.search(letter[3]) or bare.casefold() in self._listed)):
            bare = letter[1] or letter[2]
        return bare.casefold() if self._folds_case else bare

    def _compare(self, text: str, key: str) -> Match:
        """Compare an answer with the expected one, trying in turn a choice, quoted string, data, number and words."""
        if self._kind == "choice":
            answer, wanted = self.label(text), self.label(key)
            are_letters = all(re.fullmatch("[a-z]", str(label)) for label in (answer, wanted))
            return "same" if answer == wanted else "other" if are_letters or answer in self._labels else "unclear"
        if quoted := _QUOTED.fullmatch(key):
            return _compare_strings(text, key, _inside(quoted))
        if key.startswith(("[", "(", "{")) and _is_data(key):
            return _compare_data(_undecorated(text), key)
        bare, bare_key = (" ".join(_undecorated(side).split()) for side in (text, key))
        if bare == bare_key or (self._folds_case and bare.casefold() == bare_key.casefold()):
            return "same"
        if numbers := self._numbers(bare_key):
            match = self._compare_numbers(bare, numbers[0], bare_key)
            return "unclear" if match == "same" and self._kind == "text" else match  # 3.10 may be a version
        return _compare_words(bare, bare_key)

    def _may_hold(self, reply: str, key: str) -> bool:
        """Whether the expected answer may be in a reply. True if in doubt, since False makes the reply wrong."""
        key = _undecorated(key)
        if numbers := self._numbers(key):
            # Look for the key's digits, for a number in words, and for a fraction or decimal if the key is not whole.
            numerals = (part for found in re.findall(_NUMERAL, reply) for part in (found, *re.split(r"[,\s]", found)))
            if _NUMBER_WORD.search(reply[-_ENDING:]) or (_places(numbers[0]) and re.search(r"\d[./,]\d|frac", reply)):
                return True
            return _significant(f"{numbers[0]:f}") in map(_significant, set(numerals))
        if re.fullmatch("[A-Za-z]", key):
            # A capital letter on its own, or a small one as in "b)" or at the end.
            return bool(re.search(rf"(?<![A-Za-z]){key.upper()}(?![A-Za-z])|\b{key.lower()}(?:[).]|$)", reply))
        words = _words(key)
        if not 0 < len(words) < _WORDS_OF_A_SENTENCE or _FORMULA.search(key):
            return True  # it can be put in too many ways to search for
        # Any word of the key, even as the start of a longer one.
        return bool(re.search(f"(?<![a-z])(?:{'|'.join(map(re.escape, words))})", " ".join(_words(reply))))

    def _numbers(self, text: str) -> list[Decimal]:
        """Return the possible values of a number: "1,500" may be 1500 or 1.5. Empty if the text is not a number."""
        amount = _AMOUNT.fullmatch(_plain_math(text)) if len(text) <= _LONGEST_NUMBER else None
        if not amount or _NO_UNIT.search(unit := amount[4] or "") or _NUMBER_WORD.search(unit):
            return []
        sign, numeral = amount[1] or amount[2], amount[3]
        marks = [mark for mark in self._marks if _GROUPED[mark].fullmatch(numeral)]
        return [Decimal(sign + re.sub(rf"[^\deE+{mark}-]", "", numeral).replace(",", ".")) for mark in marks]

    def _compare_numbers(self, text: str, key: Decimal, key_text: str) -> Match:
        """Compare an answer with an expected number. A rounding, or the same digits in another unit, is "unclear"."""
        numbers = self._numbers(text)
        # The words of each side: "km" in "5 km".
        unit, key_unit = (re.findall(r"\b[^\W\d]+", side.casefold()) for side in (text, key_text))
        if numbers and unit and key_unit and unit != key_unit:
            return "unclear"
        values = [*map(Fraction, numbers), *_fraction(text)]
        gaps = [abs(value - Fraction(key)) - self._tolerance for value in values]
        if numbers and gaps[0] <= 0:
            return "same"
        if not values:
            is_value = len(text.split()) == 1 or _NUMBER_WORD.search(text) or re.search(r"[\d\\]", text)
            return "unclear" if is_value else "none"
        # The key may be rounded, or be in another unit: 50% for 0.5, or 1.5 kg for 1500.
        places = min([_places(number) for number in (key, *numbers[:1]) if _places(number)] if _places(key) else [2])
        is_near = 2 * min(gaps) * 10**places <= 1
        has_unit = re.search("[%A-Za-z]$", text) or "%" in key_text
        return "unclear" if is_near or (has_unit and _significant(text) == _significant(key_text)) else "other"


def _may_mean(text: str, key: str, question: Json) -> bool:
    """Whether a text may give the expected answer in other words.

    Examples are the text of option B in place of "B", another way to say yes or no, and an abbreviation.
    """
    key = _undecorated(key)
    if pattern := _IN_OTHER_WORDS.get(key.casefold()):
        return bool(re.search(pattern, text))
    if letter := re.fullmatch(r"\(?([A-Za-z])\)?", key):
        longest_words = (max(_words(option), key=len, default="") for option in _options(question, letter[1].upper()))
        return not set(longest_words).isdisjoint(_words(text))
    return _abbreviates(key, text) or _abbreviates(_undecorated(text), key)


def _options(question: Json, letter: str) -> list[str]:
    """Find what may be the text of a multiple-choice option: for B, "tin" in "B) tin", or a list's second item."""
    if isinstance(question, str):
        return re.findall(rf"(?<![A-Za-z]){letter}[).:] *+(.{{1,200}}?)(?=\s+\(?[A-Z][).:]|\n|$)", question)
    if isinstance(question, dict):
        named = [str(value) for name, value in question.items() if name.upper().rpartition("_")[2] == letter]
        return named + [option for value in question.values() for option in _options(value, letter)]
    if isinstance(question, list):
        place = ord(letter) - ord("A")
        in_place = [item for item in question[place : place + 1] if isinstance(item, str)]
        return in_place + [option for item in question for option in _options(item, letter)]
    return []


def _abbreviates(short: str, text: str) -> bool:
    """Whether `short`, like USA or U.S., may abbreviate words in `text`. Only its first two initials must match."""
    if not re.fullmatch(r"(?:[A-Z]\.?){2,6}", short):
        return False
    return short.replace(".", "")[:2] in "".join(re.findall(r"\b([A-Z])[a-z]", text))


def _undecorated(text: str) -> str:
    """A text without the emphasis, quotes, math delimiters and final stop around it."""
    for _ in range(_MOST_LAYERS):
        if not (layer := _QUOTED.fullmatch(text) or _DECORATED.fullmatch(text)):
            break
        is_latex = re.search(r"(?<!\\)\\[bfnrt][a-z]", text)  # JSON would read `\times` as a tab
        text = (_inside(layer) if is_latex else _unescaped(layer)).strip()
    return text


def _is_short(reply: str, key: str) -> bool:
    """Whether a reply is short enough to be taken whole as the answer.

    It may have one word more than the expected answer, `key`, but no more lines.
    """
    # A word starts with two letters, so "5" and "B" are none.
    words, of_key = (len(re.findall(r"(?<!\S)[^\W\d]{2}", text)) for text in (reply, key))
    return words <= of_key + 1 and reply.count("\n") <= key.count("\n")


def _compare_strings(text: str, key: str, content: str) -> Match:
    """Compare an answer with an expected answer in quotes. `content` is `key` without its quotes.

    Spaces and full stops inside the quotes are significant.
    """
    readings = [text, text.removesuffix(".").strip("*")]
    for _ in range(3):
        if quoted := _QUOTED.fullmatch(readings[-1]):
            readings += [_inside(quoted), _unescaped(quoted)]
    if key in readings or content in readings:
        return "same"
    answer = readings[-1]
    words, wanted = _words(answer), _words(content)
    if key in answer or answer.strip("'\"") == content or (wanted and set(wanted) < set(words)):
        return "unclear"
    if key[0] == "'" and "\\" not in key and _QUOTED.fullmatch(text):
        return "other"  # both are written as strings in code, so every character is meant
    if "".join(words) == "".join(wanted) or "\\" in key or (key[0] != "'" and len(wanted) >= _WORDS_OF_A_SENTENCE):
        return "unclear"
    return "other" if _is_short(answer, content) else "none"


def _compare_data(text: str, key: str) -> Match:
    """Compare two lists, tuples or objects in JSON or Python. Equal members written differently give "unclear"."""
    answer, wanted = ([token.replace('"', "'") for token in _TOKEN.findall(side)] for side in (text, key))
    if answer == wanted:
        return "same"
    if not _is_data(text) or "\\" in text + key:
        return "unclear"
    # Brackets, quotes and letter case are dropped, and 1.0 becomes 1.
    members, of_key = (
        [re.sub(r"\.0+$", "", token.strip("' ").casefold()) for token in side if token not in "[](){},:"]
        for side in (answer, wanted)
    )
    return "unclear" if members == of_key or (key[0] == "{" and sorted(members) == sorted(of_key)) else "other"


def _compare_words(text: str, key: str) -> Match:
    """Compare an answer with expected words or a formula. Words give "other" (wrong) only if none is shared."""
    if key.islower() and text in (key.capitalize(), key.title()):
        return "same"
    if _FORMULA.search(key):
        if _plain_math(text).replace(" ", "") == _plain_math(key).replace(" ", ""):
            return "same"
        values = [*_fraction(text), *_fraction(key)]
        return "other" if len(set(values)) == 2 else "unclear"
    words, wanted = _words(text), _words(key)
    if len(wanted) >= _WORDS_OF_A_SENTENCE or not set(words).isdisjoint(wanted):
        return "unclear"  # a right answer need not repeat a sentence, or all of a name
    shorter, longer = sorted(("".join(words), "".join(wanted)), key=len)
    return "unclear" if shorter in longer else "other" if _is_short(text, key) else "none"


def _is_data(text: str) -> bool:
    """Whether a text has only strings, numbers, constants, brackets and separators."""
    return all(map(_TOKEN_OF_DATA.fullmatch, _TOKEN.findall(text)))


def _inside(layer: re.Match[str]) -> str:
    """Return the text inside the quotes, emphasis or other wrapping that `_QUOTED` or `_DECORATED` matched."""
    return layer[layer.lastindex or 0]


def _unescaped(layer: re.Match[str]) -> str:
    """Like `_inside`, but also decode the escapes if the match is a JSON string."""
    if layer[0].startswith('"'):
        with suppress(ValueError):
            return str(json.loads(layer[0], strict=False))
    return _inside(layer)


def _plain_math(text: str) -> str:
    """A text without LaTeX's spacing, and with one spelling of the minus sign and of a fraction."""
    return _LATEX_SPACING.sub("", text).replace("−", "-").replace("–", "-").replace("\\dfrac", "\\frac")


def _fraction(text: str) -> list[Fraction]:
    """A list of the one value of a text like 3/4. Empty if the text is no fraction."""
    found = _FRACTION.fullmatch(_plain_math(text)) if len(text) <= _LONGEST_NUMBER else None
    above, below = (int(found[1] + (found[2] or found[4])), int(found[3] or found[5])) if found else (0, 0)
    return [Fraction(above, below)] if below else []


def _places(number: Decimal) -> int:
    """How many decimal places a number has, without trailing zeros."""
    return len(f"{number:f}".partition(".")[2].rstrip("0"))


def _significant(numeral: str) -> str:
    """A text's digits without leading and trailing zeros, so that 0.50 and 50% both give 5."""
    return "".join(str(int(digit)) for digit in re.findall(r"\d", numeral)).strip("0")


def _words(text: str) -> list[str]:
    """A text's words, without letter case or Latin accents."""
    # Normalising a whole text at once could take quadratic time.
    apart = text if text.isascii() else "".join([unicodedata.normalize("NFD", sign) for sign in text])
    return _WORD.findall(re.sub("[\u0300-\u036f]", "", apart).casefold())
