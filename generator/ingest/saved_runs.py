"""Reading and writing the two files that a receipt is made from: attempts and a manifest."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from generator.evidence import jsontext, limits
from generator.evidence.modes import Mode
from generator.evidence.problems import Problems, Refused, refusal, shown
from generator.evidence.records.attempts import Attempt, Placed
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.values import FORMAT, Json
from generator.ingest.tables import inputs
from generator.ingest.tables.table import Row, open_table
from generator.project import disk
from generator.project.receipts.rows import manifest_document, read_manifest, read_placed_attempts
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


def save(attempts: list[Attempt], attempts_path: Path, manifest: Manifest, manifest_path: Path) -> None:
    """Write both files of an import, or neither. An existing file is refused, unless the import only adds to it."""
    if attempts_path.resolve() == manifest_path.resolve():
        cause = "--attempts and --manifest name the same file"
        raise refusal(str(manifest_path), "", cause, "Give each its own.", "duplicate")
    data = b"".join([jsontext.dump_record(attempt) + b"\n" for attempt in attempts])
    document = manifest_document(manifest)
    problems = Problems()
    cause = "this file exists, and an import never overwrites what it holds"
    is_new = not os.path.lexists(attempts_path)
    if not is_new and not (attempts_path.is_file() and attempts_path.read_bytes() == data):
        problems.add(str(attempts_path), "", cause, "Give --attempts another path, or delete the file.", "exists")
    if os.path.lexists(manifest_path) and not _keeps(document, _saved(manifest_path)):
        remedy = "Give --manifest another path, or delete the file. To add to it, repeat the options that made it."
        problems.add(str(manifest_path), "", cause, remedy, "exists")
    problems.raise_any()
    if is_new:
        disk.replace(attempts_path, data)
    try:
        disk.replace(manifest_path, jsontext.dump_document(document))
    except OSError:
        if is_new:
            attempts_path.unlink()
        raise


def _saved(path: Path) -> Json:
    """Return the manifest that an earlier import wrote at `path`, or False if the file is anything else."""
    try:
        found = jsontext.parse_document(disk.read(path, limits.DOCUMENT_BYTES), str(path), exact=False)
    except Refused:
        return False
    return isinstance(found, dict) and "imported_from" in found and found


def _keeps(new: Json, old: Json) -> bool:
    """Whether `new` keeps every value that `old` has, so that it at most adds values or fills in nulls."""
    if isinstance(new, dict) and isinstance(old, dict):
        return all(_keeps(new.get(key), value) for key, value in old.items())
    if isinstance(new, list) and isinstance(old, list):
        return len(new) == len(old) and all(map(_keeps, new, old))
    return old is None or bool(new == old)
