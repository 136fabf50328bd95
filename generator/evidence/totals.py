"""Cells and the counts that a receipt records."""

from collections import Counter
from typing import Any

from generator.evidence.formats import NO_RESPONSE, OUTCOMES
from generator.evidence.provenance import Manifest, Row

Cells = dict[tuple[str, int], Row]  # (case, repetition) -> the attempt that decides the cell
Totals = dict[str, Any]


def by_configuration(attempts: list[Row], ids: list[str]) -> dict[str, list[Row]]:
    grouped: dict[str, list[Row]] = {name: [] for name in ids}
    for attempt in attempts:
        grouped[attempt["configuration_id"]].append(attempt)
    return grouped


def decide_cells(attempts: list[Row]) -> Cells:
    """The first schema-valid response decides a cell, or else its last attempt: a wrong answer is final."""
    cells = {(row["case_id"], row["repetition"]): row for row in attempts if row["attempt"] == 1}
    if len(cells) < len(attempts):
        for retry in sorted((row for row in attempts if row["attempt"] > 1), key=lambda row: row["attempt"]):
            key = (retry["case_id"], retry["repetition"])
            if not cells[key]["schema_pass"]:
                cells[key] = retry
    return cells


def grid_repetitions(attempts: list[Row], manifest: Manifest | None) -> int:
    return int((manifest or {}).get("repetitions") or max(row["repetition"] for row in attempts))


def count_totals(attempts: list[Row], ids: list[str], cells_in_grid: int) -> Totals:
    """`cells_in_grid` is what one configuration would have if no row were missing."""
    each = [_count(rows, cells_in_grid) for rows in by_configuration(attempts, ids).values()]
    configurations = [{"id": name} | counts for name, counts in zip(ids, each, strict=True)]
    pooled: Totals = _sum(each)
    return pooled | {"cost_per_accepted": "unavailable", "configurations": configurations}


def _count(attempts: list[Row], cells_in_grid: int) -> Totals:
    cells = decide_cells(attempts)
    outcomes = Counter([row["outcome"] for row in attempts])
    completed = len(attempts) - sum(outcomes[outcome] for outcome in NO_RESPONSE)
    schema_passes = outcomes["accepted"] + outcomes["task"]
    accepted = [row for row in cells.values() if row["task_pass"]]
    return {
        "attempts": len(attempts),
        "completed": completed,
        "completed_parsed": schema_passes + outcomes["schema"],
        "failed_transports": outcomes["transport"],
        "missing_cells": cells_in_grid - len(cells),
        "retries": len(attempts) - len(cells),
        "schema_pass": {"count": schema_passes, "of": completed},
        "task_acceptance": {"count": len(accepted), "of": len(cells)},
        "first_attempt_acceptance": {"count": sum([row["attempt"] == 1 for row in accepted]), "of": len(cells)},
        "outcomes": {outcome: outcomes[outcome] for outcome in OUTCOMES},
    }


def _sum(values: list[Any]) -> Any:
    if isinstance(values[0], dict):
        return {key: _sum([value[key] for value in values]) for key in values[0]}
    return sum(values)
