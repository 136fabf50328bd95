"""The outcomes of attempts, as a legend and as a bar."""

import math
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import asdict

from generator.evidence.records.kits import KitSettings
from generator.evidence.records.receipts import ConfigurationCounts, Outcomes
from generator.evidence.records.verdicts import OUTCOMES
from generator.evidence.scoring.rules import RULES
from generator.figures.table import can_fail
from generator.language.language import Language

_MOST_PASS_MARKS = 12
_THINNEST = 0.8  # percent of a bar: one attempt in thousands must still show
_THINNEST_WITH_GLYPH = 5
_GRADED = ("accepted", "task")  # the outcomes that a grade can decide


class OutcomeCount(Struct):
    outcome: str
    label: str
    count: str
    is_recorded: bool  # some of these verdicts rest on a grade


class Segment(Struct):
    """One outcome's part of a bar. Positions and widths are in percent of the bar."""

    outcome: str
    start: float
    width: float
    middle: float
    has_glyph: bool
    is_recorded: bool

    @property
    def end(self) -> float:
        return round(self.start + self.width, 2)


class Bar(Struct):
    label: str
    segments: list[Segment]


def occurring(outcomes: Outcomes) -> dict[str, int]:
    """The number of attempts with each outcome that occurs, in the order of a legend."""
    counts = asdict(outcomes)
    return {name: counts[name] for name in OUTCOMES if counts[name]}


def shown_outcome(outcome: str, kit: KitSettings) -> str:
    """Return the outcome whose sign and colour to show: "accepted" becomes "scored" if the kit can fail no answer."""
    return "scored" if outcome == "accepted" and not can_fail(kit) else outcome


def outcome_label(outcome: str, kit: KitSettings, t: Language) -> str:
    """An outcome in words. A failure is not called wrong if it may be a low grade or a partly right answer."""
    rules = [RULES[entry.rule] for entry in kit.rules.values()] if outcome == "task" else []
    if any(rule.is_graded for rule in rules):
        return t("outcome.below_pass")
    if any(rule.counts_members or rule.may_have_parts for rule in rules):
        return t("outcome.not_whole")
    return t(f"outcome.{shown_outcome(outcome, kit)}")


def pass_marks(kit: KitSettings, t: Language) -> list[str]:
    """Return sentences that state the grade needed to pass, for the first few of a kit's fields that set one."""
    stated = [(name, rule) for name, rule in kit.rules.items() if rule.pass_mark is not None]
    return [
        t(f"results.pass_mark.{rule.better or 'higher'}", field=name, mark=t.decimal(Decimal(str(rule.pass_mark))))
        for name, rule in stated[:_MOST_PASS_MARKS]
    ]


def outcome_counts(of: ConfigurationCounts, kit: KitSettings, t: Language) -> list[OutcomeCount]:
    return [
        OutcomeCount(shown_outcome(name, kit), outcome_label(name, kit, t), t.count(count), _is_recorded(of, name))
        for name, count in occurring(of.outcomes).items()
    ]


def bar_view(of: ConfigurationCounts, kit: KitSettings, t: Language) -> Bar:
    counts = occurring(of.outcomes)
    total = sum(counts.values())
    widths = {name: max(100 * count / total, _THINNEST) for name, count in counts.items()}
    scale, position, segments = 100 / math.fsum(widths.values()), 0.0, []
    for name, unscaled in widths.items():
        start, width = round(position, 2), round(unscaled * scale, 2)
        middle, has_glyph = round(start + width / 2, 2), width >= _THINNEST_WITH_GLYPH
        segments.append(Segment(shown_outcome(name, kit), start, width, middle, has_glyph, _is_recorded(of, name)))
        position += unscaled * scale
    label = t("list_separator").join(f"{found.label} {found.count}" for found in outcome_counts(of, kit, t))
    return Bar(label, segments)


def _is_recorded(counts: ConfigurationCounts, outcome: str) -> bool:
    return bool(counts.graded_by) and outcome in _GRADED
