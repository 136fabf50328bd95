"""The figures that have a name, and so an anchor that an article can cite."""

from collections import Counter
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from generator.evidence.names import slug

MOST_NAMED = 100  # classes, or fields, that get a figure each

# name: its unit, and where a configuration's readout holds it
FIGURES = {
    "task-acceptance": ("ratio", "task_acceptance", None),
    "first-attempt-acceptance": ("ratio", "first_attempt_acceptance", None),
    "schema-pass": ("ratio", "schema_pass", None),
    "attempts": ("count", "attempts", None),
    "failed-transports": ("count", "failed_transports", None),
    "missing-cells": ("count", "missing_cells", None),
    "unfinished-replies": ("count", "replies", "unfinished"),
    "latency-median": ("ms", "latency_ms", "median"),
    "latency-p95": ("ms", "latency_ms", "p95"),
    "latency-max": ("ms", "latency_ms", "max"),
    "input-tokens": ("count", "usage", "input"),
    "output-tokens": ("count", "usage", "output"),
    "cache-read-tokens": ("count", "usage", "cache_read"),
    "cache-write-tokens": ("count", "usage", "cache_write"),
    "list-cost": ("usd", "cost", "list"),
    "reported-cost": ("usd", "cost", "reported"),
    "cost-per-accepted": ("usd", "cost", "per_accepted"),
}


class Figure(NamedTuple):
    configuration: str
    name: str
    unit: str
    value: Decimal | None  # None: unavailable
    of: int | None
    missing_cells: int  # shown wherever the figure is
    interval: tuple[float, float] | None

    @property
    def anchor(self) -> str:
        return f"{slug(self.configuration)}.{slug(self.name)}"


def figures_of(configuration: dict[str, Any]) -> dict[str, Figure]:
    """From a configuration's readout, or from the counts alone that a release recorded for it."""
    missing = configuration["missing_cells"]
    held = [
        (
            name,
            unit,
            configuration[key][part] if part else configuration[key],
            0 if name == "missing-cells" else missing,
        )
        for name, (unit, key, part) in FIGURES.items()
        if key in configuration
    ]
    for prefix, key in (("class", "classes"), ("wrong", "fields")):
        for name, counts in _citable(configuration.get(key, {})).items():
            held.append((f"{prefix}-{name}", "ratio", counts, counts.get("missing_cells", missing)))
    figures = {}
    for name, unit, value, missing_cells in held:
        number, of = (value["count"] if value["of"] else None, value["of"]) if unit == "ratio" else (value, None)
        exact = None if number is None else Decimal(str(number))
        interval = configuration.get("interval") if name == "task-acceptance" else None
        figures[name] = Figure(configuration["id"], name, unit, exact, of, missing_cells, interval)
    return figures


def _citable(by_name: dict[str, Any]) -> dict[str, Any]:
    """The first classes or fields, less any whose anchor would be another's too."""
    names = list(islice(by_name, MOST_NAMED))
    uses = Counter(map(slug, names))
    return {name: by_name[name] for name in names if uses[slug(name)] == 1}
