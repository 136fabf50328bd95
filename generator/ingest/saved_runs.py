"""The files that a receipt is made from: attempts and a manifest."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from generator.evidence import jsontext
from generator.evidence.modes import Mode
from generator.evidence.problems import refusal, shown
from generator.evidence.records.attempts import Placed
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.values import FORMAT, Json
from generator.ingest.tables import inputs
from generator.ingest.tables.table import Row, open_table
from generator.project.receipts.rows import read_manifest, read_placed_attempts
from generator.providers.transcripts import messages_in, passages_in, read_cell

_NOT_TEXT = ("repetition", "attempt", "latency_ms", "usage", "refusal", "source_pass", "tool_calls", "grades")
_NESTING = ("usage", "error", "grades")
_SINCE_FORMAT_3: dict[str, Callable[[Json], list[Json]]] = {"context": passages_in, "transcript": messages_in}
_MAYBE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


def load_attempts(
    path: Path, mode: Mode, ignored: set[str] | None = None, kit_format: int = FORMAT
) -> Iterator[Placed]:
    """Read a file of attempts lazily, and add the names of any keys that are left out to `ignored`."""
    ignored = set() if ignored is None else ignored
    with open_table(path, exact=False) as table:

        def read(row: Row) -> tuple[str, Json]:
            cells = _row_of_cells(row.cells, table.delimiter, table.file, row.place) if table.all_text else row.cells
            for key in _SINCE_FORMAT_3:
                if key in cells and kit_format < 3:  # rows for an earlier kit may use the name for something private
                    ignored.add(key)
                    del cells[key]
                elif key in cells:
                    found = read_cell(_SINCE_FORMAT_3[key], cells[key], table.file, f"{row.place}, {key}")
                    cells[key] = jsontext.plain(found)
            return row.place, cells

        yield from read_placed_attempts(map(read, table.rows), mode, table.file, ignored)


def load_manifest(path: Path, mode: Mode, ignored: set[str] | None = None) -> Manifest:
    return read_manifest(jsontext.as_read_back(inputs.read_json(path)), mode, str(path), ignored)


def _row_of_cells(cells: dict[str, str], delimiter: str, file: str, place: str) -> Json:
    """A sheet's row of text cells as JSON would hold it. A column like `usage.cost` is a key inside another."""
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
    """The JSON value that a cell spells. Other text stays text, and is refused later if the key needs another type."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return jsontext.as_read_back(jsontext.parsed_if_json(text))
