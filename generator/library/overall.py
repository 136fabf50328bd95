"""The overall figure: each model's plain mean of its headline figures over several kits."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from statistics import mean
from typing import NamedTuple

from generator.figures.figure import Figure, Measure, as_decimal
from generator.library.library import Library, Version
from generator.library.ranking import Entry, Ranking
from generator.project.models import Model
from generator.project.subjects import Subject


class Mean(NamedTuple):
    """One model's mean over the kits of the overall figure."""

    model: Model
    entries: list[list[Entry]]  # by kit: its ranked results, of which there are several if its settings varied
    low: Fraction  # from 0 to 1, and higher is better
    high: Fraction  # above `low` if undecided answers make a headline a range
    place: int = 0

    @property
    def merit(self) -> Fraction:
        return (self.low + self.high) / 2

    @property
    def figure(self) -> Figure:
        high = as_decimal(self.high) if self.high > self.low else None
        return Figure("", Measure("overall", "share", "own"), as_decimal(self.low), high=high)


class Overall(NamedTuple):
    versions: list[Version]
    rows: list[Mean]  # the best first
    left_out: int  # models that are ranked on only some of the kits


def overall_of(library: Library, latest: Mapping[Subject, Ranking]) -> Overall | None:
    """The models' means over the kits that site.yaml names or, if it names none, over all that have results."""
    stated = library.overall_kits
    kits = list(latest) if stated is None else [Subject.parse(name) for name in dict.fromkeys(stated)]
    if not kits or not all(kit in latest for kit in kits):
        return None
    by_model: dict[Model, list[list[Entry]]] = {}
    for index, kit in enumerate(kits):
        for entry in latest[kit].ranked:
            if model := entry.run.model_of(entry.summary.id):
                by_model.setdefault(model, [[] for _ in kits])[index].append(entry)
    rows = [
        Mean(model, entries, _mean(entries, min), _mean(entries, max))
        for model, entries in by_model.items()
        if all(entries)
    ]
    if not rows or (stated is None and min(len(rows), len(kits)) < 2):
        return None
    rows.sort(key=lambda row: -row.merit)
    places: dict[Fraction, int] = {}
    rows = [row._replace(place=places.setdefault(row.merit, place)) for place, row in enumerate(rows, 1)]
    return Overall([latest[kit].version for kit in kits], rows, len(by_model) - len(rows))


def _mean(entries: list[list[Entry]], end: Callable[[list[Fraction]], Fraction]) -> Fraction:
    """A model's mean over kits. Several results on one kit are averaged, since the best would reward trying often."""
    return mean(mean(end(entry.figure.merits) for entry in on_kit) for on_kit in entries)
