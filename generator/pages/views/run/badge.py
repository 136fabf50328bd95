"""A configuration's badge."""

import math
from typing import Literal

from msgspec import Struct

from generator.evidence.records.receipts import ConfigurationCounts
from generator.language import figure_text
from generator.language.language import Language
from generator.library import run_text
from generator.library.library import Run
from generator.pages.views.common import shortened
from generator.pages.views.notices import run_tags

_PADDING = 8  # pixels on each side of each text
_CORNER = 4


class BadgeText(Struct):
    text: str
    x: int
    width: int


class Badge(Struct):
    label: BadgeText
    value: BadgeText
    tone: Literal["closed", "caution", "plain"]
    width: int
    label_edge: int  # the length of the straight edge above the label


def badge_view(run: Run, counts: ConfigurationCounts, t: Language) -> Badge:
    figure = run.headline(counts.id)
    label = shortened(f"{run.version.kit} {run.version.version} · {run.name_of(counts.id)}", 80)
    notes = run_text.evidence_notes(run, figure, t) + run_tags(run, t)
    # Nothing says which figure led a removed kit version, and its badges must not turn into those of another.
    value = " · ".join([figure_text.stated(figure, t), *notes] if run.version.headline else notes)
    left, right = text_width(label), text_width(value)
    needs_caution = run_tags(run, t) or figure.caveats.counts
    return Badge(
        label=BadgeText(label, _PADDING, left),
        value=BadgeText(value, left + 3 * _PADDING, right),
        tone="closed" if run.standing.closed else "caution" if needs_caution else "plain",
        width=left + right + 4 * _PADDING,
        label_edge=left + 2 * _PADDING - _CORNER,
    )


def text_width(text: str) -> int:
    """About how wide a text is, in pixels. The SVG stretches the text to fit exactly."""
    return round(math.fsum(map(_character_width, text)))  # `sum` rounds differently from Python 3.12 on


def _character_width(character: str) -> float:
    if character in " .,:;'·()|!fijlrtI":
        return 3.8
    return 11.5 if character in "mwMW%" or character > "\u2e7f" else 7
