"""Splitting a passage into the sentences that its links stand in."""

import re
from bisect import bisect_right
from typing import NamedTuple

from msgspec.structs import replace

from generator.articles.passages import Passage, Spot

_END = re.compile(r"(?<!\b(?:vs|cf|ca))(?<!\bapprox)(?<!\.[a-z])[.!?][\"'”’»)]*\s+|[。\uff01\uff1f]")
_WORD = re.compile(r"[^\W\d_]+")
_MOST_WORDS_OF_A_SOURCE = 4  # as in "See … for the details"


class Sentence(NamedTuple):
    text: str
    spots: dict[Spot, Spot]  # each link of the passage that stands in it, and the same link placed in this text
    is_sourced: bool  # its links were given after it, as its source

    def text_of(self, spot: Spot) -> str:
        return self.text[spot.start : spot.end]


def sentences_with_links(passage: Passage) -> list[Sentence]:
    """A link that stands alone is the source of what comes before it, and is joined to that."""
    unlinked = passage.unlinked()
    outside = list(passage.text)
    for spot in passage.spots:
        outside[spot.start : spot.end] = "_" * (spot.end - spot.start)
    starts = [0, *(end.end() for end in _END.finditer("".join(outside))), len(passage.text) + 1]
    by_sentence: dict[int, list[Spot]] = {}
    for spot in passage.spots:
        by_sentence.setdefault(bisect_right(starts, spot.start) - 1, []).append(spot)
    sentences, first_free = [], 0
    for index, spots in by_sentence.items():
        start, end, lead_in = starts[index], starts[index + 1], ""
        rest = unlinked[start:end].strip()
        is_short = len(_WORD.findall(rest)) <= _MOST_WORDS_OF_A_SOURCE and not re.search(r"\d", rest)
        if is_short and index == 0 and passage.lead_in:
            lead_in = _last_sentence(passage.lead_in) + " "
        elif is_short and index > first_free and (not _WORD.search(rest) or rest.startswith("(") or ":" in rest):
            # A reference gives its address last, after several sentences.
            start = starts[first_free if spots[0].kind == "bare" else index - 1]
        shift = len(lead_in) - start
        placed = {spot: replace(spot, start=spot.start + shift, end=spot.end + shift) for spot in spots}
        sentences.append(Sentence(lead_in + passage.text[start:end], placed, bool(lead_in) or start < starts[index]))
        first_free = index + 1
    return sentences


def _last_sentence(text: str) -> str:
    return _END.split(text.rstrip())[-1]
