"""An attempt as a row of a sheet, where every cell is text."""

import re

from generator.evidence import jsontext
from generator.evidence.problems import refusal, shown
from generator.evidence.records.values import Json

_NOT_TEXT = ("repetition", "attempt", "latency_ms", "usage", "refusal", "source_pass", "tool_calls", "grades")
_NESTING = ("usage", "error", "grades")
_MAYBE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


def row_of_cells(cells: dict[str, str], delimiter: str, file: str, place: str) -> Json:
    """The row as JSON would hold it. A column like `usage.cost` is a key inside another."""
    row: Json = {}
    for column, cell in cells.items():
        first, *inner = column.split(".")
        key = re.sub("[ -]", "_", first.lower())
        if key == "output" and not inner:
            _put(row, [key], cell, file, place)
        elif text := cell.strip():
            # Semicolons come with a decimal comma, and no count has a fraction.
            if key in _NOT_TEXT and _MAYBE_THOUSANDS.fullmatch(text) and (delimiter == ";" or "tokens" in column):
                cause = f"{shown(text)} could be a fraction, or {text.replace('.', '')}"
                raise refusal(file, f"{place}, {column}", cause, "Write numbers without grouping.", "ambiguous")
            steps = [key, *inner] if key in _NESTING or not inner else [column]
            _put(row, steps, _value_of(text) if key in _NOT_TEXT else text, file, place)
    if row.get("output") == "" and row.get("transport_status", "ok") != "ok":
        del row["output"]
    return row


def _put(row: Json, steps: list[str], value: Json, file: str, place: str) -> None:
    for step in steps[:-1]:
        row = row.setdefault(step, {}) if isinstance(row, dict) else None
    if not isinstance(row, dict) or steps[-1] in row:
        raise refusal(file, place, f"two columns give {shown('.'.join(steps))}", "Remove one.", "duplicate")
    row[steps[-1]] = value


def _value_of(text: str) -> Json:
    """Text that spells no JSON value stays text, and is refused where text will not do."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return jsontext.as_read_back(jsontext.parse_strictly(jsontext.encode(text)))
    except ValueError:
        return text
