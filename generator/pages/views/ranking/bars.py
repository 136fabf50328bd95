"""A result's bar, and the key that explains the bars of a ranking."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from generator.figures.figure import ACCEPTANCE
from generator.language.language import Language
from generator.library.ranking import Entry


class Track(Struct):
    """A bar's parts, in percent. For acceptance, the rest of the track is the wrong answers."""

    known: float
    open: float = 0  # as far as the open answers could take it
    wrong_format: float = 0  # the width of the part after that
    interval: tuple[float, float] | None = None


class KeyItem(Struct):
    style: str
    label: str


def track_of(entry: Entry) -> Track:
    result, figure = entry.result, entry.figure
    low, high = sorted(1 - end if figure.measure.lower_is_better else end for end in result.bounds)
    if figure.measure.pooling == "labels":
        low = high = entry.position
    malformed = 0
    if figure.name == ACCEPTANCE:
        failures = result.planned - result.open - entry.summary.task_acceptance.count
        malformed = max(failures - entry.summary.outcomes.task, 0)
    return Track(
        known=percent(low),
        open=percent(high) if high > low else 0,
        wrong_format=percent(malformed / result.planned),
        interval=(percent(figure.interval[0]), percent(figure.interval[1])) if figure.interval else None,
    )


def key_to(entries: Sequence[Entry], t: Language) -> list[KeyItem]:
    """The legend for the parts that these entries' bars have. It is empty if all the bars are plain."""
    tracks = [track_of(entry) for entry in entries]
    has = {part: any(getattr(track, part) for track in tracks) for part in ("open", "wrong_format", "interval")}
    is_split = entries[0].figure.name == ACCEPTANCE and (has["open"] or has["wrong_format"])
    parts = {"right": is_split, "open": has["open"], "wrong_format": has["wrong_format"], "wrong": is_split} | has
    return [KeyItem(part, t(f"ranking.key.{part}")) for part, is_drawn in parts.items() if is_drawn]


def percent(position: float | Fraction) -> float:
    return round(100 * float(position), 2)
