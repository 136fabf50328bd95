"""Finding where a text names a model, as its ID has it or as people write it."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_PIECE = re.compile(r"[^\W_]+")
_JOINS = re.compile(r"[-_./: \u00a0\u2011]")
_GOES_ON_AS_A_NUMBER = re.compile(r"(?:[.,][0-9]+)?\s?%|,[0-9]|/[0-9]")
# What makes another model of a name: GPT-4o of GPT, gpt-5.1 of gpt-5, Claude 3 Haiku of Claude. A date does not.
_ANOTHER_VERSION = re.compile(
    r"(?:-|(?<=[0-9])\.)[0-9]{1,3}(?![0-9%])[a-zB]?\b(?!-shot)|\ [1-9](?:\.[0-9])?(?=\ [A-Z][a-z])"
)
_KINDS_OF_NAME = ("model", "modèle", "modell", "configuration", "config", "side")
_SHORTEST_WORD = 3  # `a` is a configuration's ID more rarely than it is an article


class Mention(NamedTuple):
    start: int
    end: int
    name: str
    configurations: frozenset[str]  # those that it may mean; none for a model of another run


class _Name(NamedTuple):
    pieces: tuple[str, ...]
    configuration: str | None
    may_be_shortened: bool


class Names:
    """`claude-3-5-sonnet` is also found as `Claude 3.5 Sonnet` and as `Sonnet`, and `b` as `model B`."""

    def __init__(self, models: Mapping[str, Iterable[str]], other_models: Iterable[str]) -> None:
        """`models` has the names of each configuration's model, by the configuration's ID."""
        names = [_Name(_pieces(model.rpartition("/")[2]), None, False) for model in other_models]
        for configuration, spellings in models.items():
            for model in spellings:
                names += [_Name(_pieces(form), configuration, True) for form in (model, model.rpartition("/")[2])]
            for kind in ("", *_KINDS_OF_NAME):
                names.append(_Name(_pieces(f"{kind} {configuration}"), configuration, False))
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
        names = self._by_piece.get(pieces[first][0].casefold(), [])
        longest, start = None, pieces[first].start()
        for last in range(first, len(pieces)):
            end = pieces[last].end()
            if last > first and not _JOINS.fullmatch(text, pieces[last - 1].end(), pieces[last].start()):
                break
            written = _pieces(text[start:end])
            names = [name for name in names if written.count(written[-1]) <= name.pieces.count(written[-1])]
            if not names or (written[-1].isdigit() and _GOES_ON_AS_A_NUMBER.match(text, end)):
                break
            if meant := _meant(names, text[start:end], is_code=text[start - 1 : start] == "`"):
                configurations = frozenset(name.configuration for name in meant if name.configuration)
                longest = Mention(start, end, text[start:end], configurations)
        end = longest.end if longest else pieces[first].end()
        if (longest or pieces[first][0].casefold() in self._families) and (other := _ANOTHER_VERSION.match(text, end)):
            return Mention(start, other.end(), text[start : other.end()], frozenset())
        return longest


def _pieces(name: str) -> tuple[str, ...]:
    return tuple(_PIECE.findall(name.casefold()))


def _meant(names: list[_Name], written: str, is_code: bool) -> list[_Name]:
    """A whole name comes first, so that `gpt-5` is not `gpt-5-mini`. A part of one must not be an ordinary word."""
    pieces = _pieces(written)
    is_distinctive = is_code or len(pieces) > 1 or not written.isalpha()
    whole = [name for name in names if name.pieces == pieces]
    if whole and (is_distinctive or len(written) >= _SHORTEST_WORD or (written.isupper() and written not in "AI")):
        own = [name for name in whole if name.configuration]
        return own or whole
    is_proper_noun = written[0].isupper() and len(written) >= _SHORTEST_WORD and pieces[0] not in _KINDS_OF_NAME
    return [name for name in names if name.may_be_shortened] if is_distinctive or is_proper_noun else []
