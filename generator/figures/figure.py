"""Defines `Measure`, which is what is measured (such as F1), and `Figure`, one model's value for it in one run."""

from decimal import Context, Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from generator.evidence.names import slug
from generator.figures.caveats import Caveats
from generator.figures.credit import Quotient

# A ratio is a count of a whole. A share runs from 0 to 1 and has no whole. A score is in a graded field's own units.
# Points are a difference of percentages.
Unit = Literal["ratio", "share", "score", "points", "count", "ms", "usd"]
# Where a run's page shows a figure: on the model's card, folded under the cards, with the fields, with the costs, or
# in a place of its own. The terminal's short report has the figures of the card.
Place = Literal["card", "more", "fields", "cost", "own"]
# How the cases make up a figure: as the mean of their values, by pooling their items, or label by label.
Pooling = Literal["mean", "items", "labels"]
Interval = tuple[float, float]  # of a position in the measure's range
LeadVerdict = Literal["clear", "chance", "open"]

ACCEPTANCE = "task-acceptance"
_DIGITS = Context(prec=28)


class Measure(Struct, frozen=True, cache_hash=True):
    """What a figure measures. Its label is the catalogue string `figures.<key>`."""

    kind: str
    unit: Unit
    place: Place
    subject: str = ""  # which one of its kind it is: a field, a class, a rival
    whole: str = ""  # what a ratio is counted of, for the terminal
    lower_is_better: bool = False
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(1)
    pooling: Pooling = "mean"
    better: str | None = None  # lower or higher, if the kit says so; labels then say it too

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.subject}" if self.subject else self.kind

    @property
    def key(self) -> str:
        return f"{self.kind}-of" if self.subject else self.kind

    @property
    def span(self) -> Fraction:
        return self.high - self.low

    @property
    def of_one_case(self) -> "Measure":
        """The measure to show for a single case or a group of cases.

        It is this measure, except that macro-F1 needs the whole kit and is replaced by the share of right labels.
        """
        return Measure("right-labels", "ratio", "own", self.subject) if self.pooling == "labels" else self

    def position(self, value: Fraction) -> Fraction:
        """Rescale a value so that the measure's lowest is 0 and its highest is 1, as for the length of a bar."""
        return (value - self.low) / self.span

    def merit(self, value: Fraction) -> Fraction:
        """A value rescaled to run from 0 for the worst possible to 1 for the best. Results are ranked by it."""
        return 1 - self.position(value) if self.lower_is_better else self.position(value)


class Figure(NamedTuple):
    """One model's value in one measure, with its caveats and its interval."""

    configuration: str
    measure: Measure
    value: Decimal | None  # None if it is unavailable
    of: int | None = None  # the whole of a ratio
    caveats: Caveats = Caveats()
    interval: Interval | None = None
    rival: str = ""  # the other configuration, for a figure that compares two
    awaits_grades: bool = False  # it is unavailable because no reply behind it is graded yet
    verdict: LeadVerdict | None = None  # of a lead
    high: Decimal | None = None  # with undecided answers: `value` if none of them is right, and this if all are

    @property
    def name(self) -> str:
        return self.measure.name

    @property
    def unit(self) -> Unit:
        return self.measure.unit

    @property
    def anchor(self) -> str:
        return f"{slug(self.configuration)}.{slug(self.name)}"

    @property
    def ends(self) -> list["Figure"]:
        """The figure itself or, if it is a range, its low and its high end as figures."""
        return [self._replace(value=end, high=None) for end in (self.value, self.high)] if self.high else [self]

    @property
    def share(self) -> Fraction | None:
        """The value from 0 to 1, if it can be stated as a percentage."""
        return None if self.unit == "score" else self._mean

    @property
    def position(self) -> Fraction | None:
        return None if (mean := self._mean) is None else self.measure.position(mean)

    @property
    def merit(self) -> Fraction | None:
        return None if (mean := self._mean) is None else self.measure.merit(mean)

    @property
    def merits(self) -> list[Fraction]:
        """The value rescaled from 0 (worst) to 1 (best), in a list. A figure that is a range gives both its ends."""
        return [end.merit or Fraction() for end in self.ends]

    @property
    def interval_in_units(self) -> Interval | None:
        """The confidence interval in the units of the value, or from 0 to 1 for a ratio."""
        if not self.interval:
            return None
        start, span = float(self.measure.low), 100 if self.unit == "points" else float(self.measure.span)
        return start + span * self.interval[0], start + span * self.interval[1]

    @property
    def _mean(self) -> Fraction | None:
        if self.value is None or self.unit not in ("ratio", "share", "score"):
            return None
        return Fraction(self.value) / (self.of or 1)


def figure_of(configuration: str, measure: Measure, total: Quotient, caveats: Caveats) -> Figure:
    if measure.unit == "ratio":
        return Figure(configuration, measure, Decimal(int(total.total)) if total.of else None, total.of, caveats)
    return Figure(configuration, measure, None if total.value is None else as_decimal(total.value), caveats=caveats)


def as_decimal(value: Fraction) -> Decimal:
    return _DIGITS.divide(value.numerator, value.denominator)
