"""The figures that have a name, and so an anchor that an article can cite."""

from decimal import Decimal
from typing import Any, NamedTuple

from generator.evidence.names import slug

# name: its unit, and where a configuration's readout holds it
FIGURES = {
    "task-acceptance": ("ratio", "task_acceptance", None),
    "first-attempt-acceptance": ("ratio", "first_attempt_acceptance", None),
    "schema-pass": ("ratio", "schema_pass", None),
    "attempts": ("count", "attempts", None),
    "failed-transports": ("count", "failed_transports", None),
    "missing-cells": ("count", "missing_cells", None),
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
        return f"{slug(self.configuration)}.{self.name}"


def figures_of(configuration: dict[str, Any]) -> dict[str, Figure]:
    """From a configuration's readout, or from the counts alone that a release recorded for it."""
    figures = {}
    for name, (unit, key, part) in FIGURES.items():
        if key not in configuration:
            continue
        value: Any = configuration[key][part] if part else configuration[key]
        of = None
        if unit == "ratio":
            value, of = value["count"] if value["of"] else None, value["of"]
        figures[name] = Figure(
            configuration["id"],
            name,
            unit,
            None if value is None else Decimal(str(value)),
            of,
            0 if name == "missing-cells" else configuration["missing_cells"],
            configuration.get("interval") if name == "task-acceptance" else None,
        )
    return figures
