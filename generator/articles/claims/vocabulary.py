"""The words that give a number its meaning: units, bounds, directions."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from generator.evidence.yamltext import parse_yaml
from generator.language.language import Language

# Scripts that put spaces between words. In any other, a word may touch its neighbours.
LETTER = "[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0370-\u052f]"
_PREFIX = "claims."
_GAP = r"[\s-]+"


class Vocabulary:
    """The words of several languages at once, so that `67 Prozent` is a percentage in an English text too."""

    def __init__(self, languages: Iterable[Language]) -> None:
        self._words: dict[str, set[str]] = {}
        self._patterns: dict[tuple[str, ...], str] = {}
        for lists in [*_built_in(), *map(_of_catalogue, languages)]:
            for kind, words in lists.items():
                self._words.setdefault(kind, set()).update(filter(None, map(str.strip, words.split(","))))

    def of_kind(self, kind: str) -> set[str]:
        return self._words[kind]

    def pattern(self, *kinds: str) -> str:
        """A regular expression for any word of these kinds, in either case. The longest is tried first."""
        if kinds not in self._patterns:
            words = sorted({word for kind in kinds for word in self._words[kind]}, key=lambda word: (-len(word), word))
            choices = "|".join(_GAP.join(map(re.escape, re.split(_GAP, word))) for word in words)
            not_inside_a_word = f"(?!(?<={LETTER}){LETTER})"
            self._patterns[kinds] = f"(?:{not_inside_a_word}(?i:{choices}){not_inside_a_word})"
        return self._patterns[kinds]

    def find(self, text: str, *kinds: str) -> list[re.Match[str]]:
        return list(re.finditer(self.pattern(*kinds), text))

    def is_one(self, word: str, kind: str) -> bool:
        return bool(re.fullmatch(self.pattern(kind), word))

    def starts(self, text: str, *kinds: str) -> bool:
        """Whether one of a text's first three words is such a word."""
        return bool(re.match(rf"\s*(?:{LETTER}+\s+){{0,2}}{self.pattern(*kinds)}", text))

    def ends(self, text: str, *kinds: str) -> bool:
        """Whether a text ends with such a word, and perhaps an article."""
        tail = rf"{self.pattern(*kinds)}(?:\s+{self.pattern('articles')})?[\s:=`]*$"
        return bool(re.search(tail, text[-60:]))


@cache
def _built_in() -> list[dict[str, str]]:
    by_language = parse_yaml(files(__package__).joinpath("words.yaml").read_text("utf-8"), "words.yaml")
    return list(by_language.values())


def _of_catalogue(t: Language) -> dict[str, str]:
    lists = {key.removeprefix(_PREFIX): words for key, words in t.strings.items() if key.startswith(_PREFIX)}
    # A catalogue that has no lists of its own still shows two of its words.
    lists["of"] += "," + t("figure.ratio", count="", of="")
    lists["milliseconds"] += "," + t("figure.ms", n="")
    return lists
