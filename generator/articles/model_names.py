"""Finding where a text names a model, by its ID or as people write it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from generator.library.library import Run

_PIECE = re.compile(r"[^\W_]+")
_PLAIN_JOIN = re.compile(r"[-_./: \u00a0\u2011]")
_CONTINUES_AS_A_NUMBER = re.compile(r"(?:[.,][0-9]+)?\s?%|,[0-9]|/[0-9]")
# What turns a name into another model's: GPT into GPT-4o, gpt-5 into gpt-5.1, Claude into Claude 3 Haiku.
_ANOTHER_VERSION = re.compile(
    r"(?:-|(?<=[0-9])\.)[0-9]{1,3}(?![0-9%])[a-zB]?\b(?!-shot)|\ [1-9](?:\.[0-9])?(?=\ [A-Z][a-z])"
)
_WORDS_BEFORE_AN_ID = ("model", "modèle", "modell", "configuration", "config", "side")
_SHORTEST_WORD = 3  # "a" is an article more often than it is an ID


class Mention(NamedTuple):
    start: int
    end: int
    name: str
    configurations: frozenset[str]  # those of the cited run that it may mean; none for any other model


class _Name(NamedTuple):
    spelling: str
    configuration: str | None  # None for a model of another run
    may_be_shortened: bool
    pieces: tuple[str, ...]


def _name(spelling: str, configuration: str | None, may_be_shortened: bool) -> _Name:
    return _Name(spelling, configuration, may_be_shortened, _pieces(spelling))


class ModelNames:
    """Finds models in a text: `claude-3-5-sonnet` also as "Claude 3.5 Sonnet" or "Sonnet", and `b` as "model B"."""

    def __init__(self, cited: Run | None, runs: Iterable[Run]) -> None:
        # A model that was never run on the cited kit is found only by its whole name.
        names = set()
        for run in runs:
            is_on_the_kit = bool(cited and run.version.kit == cited.version.kit)
            for configuration, model_id in run.models.items():
                for spelling in (model_id, run.model_name(configuration), run.name_of(configuration)):
                    for form in (spelling, spelling.rpartition("/")[2]):
                        names.add(_name(form, configuration if run is cited else None, is_on_the_kit))
        for configuration in cited.figures if cited else ():
            names |= {_name(f"{word} {configuration}", configuration, False) for word in ("", *_WORDS_BEFORE_AN_ID)}
        self._families = {piece for name in names if name.may_be_shortened for piece in name.pieces[:1]}
        self._by_piece: dict[str, list[_Name]] = {}
        for name in names:
            for piece in set(name.pieces):
                self._by_piece.setdefault(piece, []).append(name)

    def find(self, text: str) -> list[Mention]:
        pieces = list(_PIECE.finditer(text))
        mentions: list[Mention] = []
        for index, piece in enumerate(pieces):
            is_free = not mentions or piece.start() >= mentions[-1].end
            if is_free and not piece[0].isdigit() and (mention := self._longest(text, pieces, index)):
                mentions.append(mention)
        return mentions

    def _longest(self, text: str, pieces: list[re.Match[str]], first: int) -> Mention | None:
        """Return the longest model name that starts at `pieces[first]`. `pieces` are the text's words and numbers."""
        names = self._by_piece.get(pieces[first][0].casefold(), [])
        longest, start = None, pieces[first].start()
        for last in range(first, len(pieces)):
            end = pieces[last].end()
            join = text[pieces[last - 1].end() : pieces[last].start()] if last > first else " "
            if not _PLAIN_JOIN.fullmatch(join):  # other marks, such as brackets, must be in the name itself
                names = [name for name in names if join.strip() and join.strip() in name.spelling]
            written = _pieces(text[start:end])
            names = [name for name in names if written.count(written[-1]) <= name.pieces.count(written[-1])]
            if not names or (written[-1].isdigit() and _CONTINUES_AS_A_NUMBER.match(text, end)):
                break
            if meant := _meant(names, text[start:end], is_code=text[start - 1 : start] == "`"):
                configurations = frozenset(name.configuration for name in meant if name.configuration)
                is_closed_here = text[start:end].count("(") > text[start:end].count(")") and text.startswith(")", end)
                longest = Mention(start, end, text[start : end + is_closed_here], configurations)
        end = longest.end if longest else pieces[first].end()
        if (longest or pieces[first][0].casefold() in self._families) and (other := _ANOTHER_VERSION.match(text, end)):
            return Mention(start, other.end(), text[start : other.end()], frozenset())
        return longest


def _pieces(name: str) -> tuple[str, ...]:
    return tuple(_PIECE.findall(name.casefold()))


def _meant(names: list[_Name], written: str, is_code: bool) -> list[_Name]:
    """Return the model names that the text `written` may refer to.

    An exact match wins. Otherwise a distinctive part of a name, like "Sonnet", matches the names that may be shortened.
    """
    pieces = _pieces(written)
    is_distinctive = is_code or len(pieces) > 1 or not written.isalpha()
    whole = [name for name in names if name.pieces == pieces]
    if whole and (is_distinctive or len(written) >= _SHORTEST_WORD or (written.isupper() and written not in "AI")):
        return whole
    is_proper_noun = written[0].isupper() and len(written) >= _SHORTEST_WORD and pieces[0] not in _WORDS_BEFORE_AN_ID
    return [name for name in names if name.may_be_shortened] if is_distinctive or is_proper_noun else []
