"""Whether a sentence says a figure of the cases that it is of: of its own kit, and of its own class."""

import re
from collections.abc import Collection, Iterable, Iterator

from generator.articles.claims.attribution import COMPARING
from generator.articles.claims.vocabulary import Vocabulary
from generator.library.library import Run, Version

WHOLE = ""  # in place of a class: all the cases
_WORD = re.compile(r"[^\W_]+")


class Scopes:
    """Kits, or the classes of one, by the names that a text may give them. `long_input` is also "long input"."""

    def __init__(self, names: Iterable[tuple[str, str]], words: Vocabulary, *, are_proper: bool = False) -> None:
        """`names` pairs a name with its scope. A proper one is not meant by a plain word, like `tickets`."""
        self._scopes: dict[tuple[str, ...], set[str]] = {}
        for name, scope in names:
            if len(name) > 1:
                self._scopes.setdefault(tuple(_WORD.findall(name.casefold())), set()).add(scope)
        self._lengths = sorted({len(name) for name in self._scopes if name}, reverse=True)
        self._words = words
        self._are_proper = are_proper

    def named_in(self, text: str) -> list[str]:
        return sorted({scope for _, _, scopes in self._mentions(text) for scope in scopes})

    def other(self, text: str, own: str, cited: Collection[str]) -> str:
        """The name of another scope, if the text does not name `own` too, cite that one, or only compare with it."""
        mentions = list(self._mentions(text))
        if any(own in scopes for _, _, scopes in mentions):
            return ""
        for start, name, scopes in mentions:
            before = re.sub(rf"{self._words.pattern('linking')}\s*$", "", text[:start][-60:])
            is_plain_word = self._are_proper and name.isalpha() and (name if start else name[1:]).islower()
            if scopes.isdisjoint(cited) and not is_plain_word and not self._words.ends(before, *COMPARING):
                return name
        return ""

    def _mentions(self, text: str) -> Iterator[tuple[int, str, set[str]]]:
        """The longest name comes first, so that "GSM8K Platinum" is not "GSM8K"."""
        found = list(_WORD.finditer(text))
        written, free = [word[0].casefold() for word in found], 0
        for first, word in enumerate(found):
            for length in self._lengths if first >= free else ():
                name = tuple(written[first : first + length])
                if scopes := self._scopes.get(name):
                    free = first + len(name)
                    yield word.start(), text[word.start() : found[free - 1].end()], scopes
                    break


def classes_of(version: Version, words: Vocabulary) -> Scopes:
    """By their IDs, and by their names in every language."""
    names = [(name, name) for name in version.facts.classes] if version.facts else []
    names += [(shown, name) for prose in version.prose.values() for name, shown in prose.class_names.items()]
    return Scopes([*names, *((word, WHOLE) for word in words.of_kind("overall"))], words)


def kits_beside(run: Run, versions: Iterable[Version], words: Vocabulary) -> Scopes:
    """The site's kits, by their names and titles. A name that one of the run's classes has too stands for its kit."""
    names = [(name, found.kit) for found in versions for name in (found.kit, *map(found.title, found.languages))]
    own = [(name, run.version.kit) for name in run.version.facts.classes] if run.version.facts else []
    taken = {name.casefold() for name, _ in names}
    return Scopes([*names, *(pair for pair in own if pair[0].casefold() in taken)], words, are_proper=True)


def class_of(figure_name: str) -> str:
    return figure_name.removeprefix("class-") if figure_name.startswith("class-") else WHOLE
