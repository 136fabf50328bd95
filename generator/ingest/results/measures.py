"""A table's columns of latencies and costs. A number is taken only in a unit that a name or an option states."""

import re

from generator.evidence.problems import refusal, shown
from generator.evidence.records.attempts import Attempt, Usage
from generator.ingest.columns.roles import Columns
from generator.ingest.columns.verdicts import verdict_in
from generator.ingest.tables.table import Row, pick
from generator.providers.lookup import is_measure

_UNITS = {"ms": "ms|msecs?|millis|milliseconds", "s": "s|secs?|seconds", "USD": r"usd|us\$"}


def settle_units(columns: Columns, file: str) -> None:
    if columns.latency and not columns.latency_unit:
        remedy = "Add --latency-unit s or --latency-unit ms."
        columns.latency_unit = _unit_in_name(columns.latency, ("ms", "s"), file, remedy)
    if columns.cost and not columns.currency:
        remedy = "If it holds US dollars, add --currency USD. If not, convert it or leave out --cost."
        columns.currency = _unit_in_name(columns.cost, ("USD",), file, remedy)


def take_measures(attempt: Attempt, row: Row, columns: Columns, file: str) -> None:
    if columns.latency and (latency := _number(row, columns.latency, file)) is not None:
        attempt.latency_ms = round(latency * 1000, 3) if columns.latency_unit == "s" else latency
    if columns.cost and (cost := _number(row, columns.cost, file)) is not None:
        attempt.usage = Usage(cost=cost)


def _unit_in_name(column: str, units: tuple[str, ...], file: str, remedy: str) -> str:
    words = re.sub("(?<=[a-z])(?=[A-Z])", "_", column).lower()
    for unit in units:
        if re.fullmatch(rf"(?:.*[_. (\[])?(?:{_UNITS[unit]})[)\]]?", words):
            return unit
    raise refusal(file, column, "nothing says in which unit this column is", remedy, "ambiguous")


def _number(row: Row, column: str, file: str) -> float | None:
    cell, place = pick(row.cells, column), f"{row.place}, {column}"
    if isinstance(cell, str) and re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", cell.strip()):
        cause = f"{shown(cell)} could be a fraction, or {cell.replace(',', '')}"
        raise refusal(file, place, cause, "Write numbers with a decimal point, and without grouping.", "ambiguous")
    if (number := verdict_in(cell)) is not None and not is_measure(number):
        cause = f"expected a number, 0 or more, found {shown(cell)}"
        raise refusal(file, place, cause, "Write it without a unit, or leave the cell blank.", "shape")
    return None if number is None else float(number)
