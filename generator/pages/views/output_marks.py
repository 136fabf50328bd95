"""Marking a raw output: the part that was judged, and within it what is right and what is at fault."""

from operator import itemgetter
from typing import Literal

from msgspec import Struct

from generator.explanations.reasons import Reasons
from generator.explanations.spans import Span

Marking = Literal["", "judged", "fault", "hit", "extra"]


class Piece(Struct, gc=False):
    text: str
    marking: Marking = ""


def marked_pieces(text: str, why: Reasons, call: int | None = None) -> list[Piece]:
    """Together the pieces are the text, verbatim. `call` is the index of the tool call whose arguments it is."""
    judged = [span for span in why.judged if span.call == call and text[span.start : span.end] != text.strip()]
    judged.sort()
    pieces, done = [], 0
    for span, marking in _marks(why, call) if why.fields or why.schema_faults else ():
        if span.start >= done:
            pieces += _unmarked(text, done, span.start, judged)
            pieces.append(Piece(text[span.start : span.end], marking))
            done = span.end
    return pieces + _unmarked(text, done, len(text), judged) or [Piece(text)]


def _marks(why: Reasons, call: int | None) -> list[tuple[Span, Marking]]:
    """In the order of the text."""
    found: list[tuple[Span | None, Marking]] = []
    for fault in why.schema_faults:
        found.append((fault.span, "fault"))
    for result in why.fields:
        if result.members and any(result.members):
            found += [(hit.span, "hit") for hit in result.members.hits]
            found += [(extra.span, "extra") for extra in result.members.extras]
        elif result.passed is False and not result.grade and not result.parts:
            found.append((result.span, "fault"))
    return sorted([(span, marking) for span, marking in found if span and span.call == call], key=itemgetter(0))


def _unmarked(text: str, start: int, end: int, judged: list[Span]) -> list[Piece]:
    """A stretch between two marks, cut where a judged part starts or ends."""
    pieces = []
    for span in judged:
        if span.start < end and span.end > start:
            if span.start > start:
                pieces.append(Piece(text[start : span.start]))
                start = span.start
            if judged_text := text[start : min(span.end, end)]:
                pieces.append(Piece(judged_text, "judged"))
                start += len(judged_text)
    if start < end:
        pieces.append(Piece(text[start:end]))
    return pieces
