"""A document's headings: which is its title, and their levels and anchors."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from markdown_it.token import Token

from generator.library.prose.passages import plain_text


class Heading(NamedTuple):
    level: int
    anchors: list[str]  # its own, then the same without vowel marks if that differs
    words: Token


def take_title(tokens: list[Token], *, has_title: bool) -> Token | None:
    """The words of the first heading, which is removed from `tokens` unless it is one section among others."""
    places = list(_places(tokens))
    if not places:
        return None
    first, *others = (tokens[place] for place in places)
    opens_the_text = places[0] == 0
    if has_title:
        is_title = opens_the_text and first.markup == "#"
    else:
        is_title = first.tag == "h1" or (opens_the_text and all(other.tag > first.tag for other in others))
    words = tokens[places[0] + 1]
    if is_title:
        del tokens[places[0] : places[0] + 3]
    else:
        first.meta["is_also_title"] = not has_title
    return words


def set_levels(tokens: list[Token], top: int) -> None:
    """Renumber the headings from `top` down, so that no level is skipped."""
    open_levels: list[str] = []
    for place in _places(tokens):
        tag = tokens[place].tag
        open_levels = [*(level for level in open_levels if level < tag), tag]
        tokens[place].tag = tokens[place + 2].tag = f"h{min(top + len(open_levels) - 1, 6)}"


def set_anchors(tokens: list[Token], reserved: Collection[str]) -> list[Heading]:
    """Give each heading its anchors. Published links use a form without vowel marks, so that form is kept too."""
    places = list(_places(tokens))
    texts = {place: plain_text(tokens[place + 1]).lower() for place in places}
    taken = _Anchors(reserved)
    # A heading that is also the title chooses last, since published links to its name mean the later heading.
    in_turn = sorted(places, key=lambda place: bool(tokens[place].meta.get("is_also_title")))
    anchors = {place: [taken.unique(_stem(texts[place]))] for place in in_turn}
    for place in places:
        if (whole := _stem_with_marks(texts[place])) != _stem(texts[place]):
            anchors[place].insert(0, taken.unique(whole))
        tokens[place].meta["anchors"] = anchors[place]
    return [Heading(int(tokens[place].tag[1]), anchors[place], tokens[place + 1]) for place in places]


class _Anchors:
    def __init__(self, reserved: Collection[str]) -> None:
        self._anchors = set(reserved)
        self._uses: dict[str, int] = {}

    def unique(self, stem: str) -> str:
        anchor = stem
        while anchor in self._anchors:
            self._uses[stem] = self._uses.get(stem, 0) + 1
            anchor = f"{stem}-{self._uses[stem]}"
        self._anchors.add(anchor)
        return anchor


def _places(tokens: list[Token]) -> Iterator[int]:
    return (place for place, token in enumerate(tokens) if token.type == "heading_open")


def _stem(text: str, kept: str = "") -> str:
    return "-".join(re.sub(rf"[^\w\s{kept}-]", "", text).split()) or "section"


def _stem_with_marks(text: str) -> str:
    """Vowel marks and accents are kept. The variation selectors of emoji are not."""
    marks = {mark for mark in text if unicodedata.category(mark) in ("Mn", "Mc") and not "\ufe00" <= mark <= "\ufe0f"}
    return _stem(text, "".join(marks))
