"""The files that a receipt is made from: attempts and a manifest."""

from collections.abc import Iterator
from pathlib import Path

from generator.evidence import jsontext
from generator.evidence.modes import Mode
from generator.evidence.records.attempts import Placed
from generator.evidence.records.manifests import Manifest
from generator.ingest.tables import inputs
from generator.ingest.tables.attempt_rows import row_of_cells
from generator.ingest.tables.table import open_table
from generator.project.receipts.rows import read_manifest, read_placed_attempts


def load_attempts(path: Path, mode: Mode, ignored: set[str] | None = None) -> Iterator[Placed]:
    """The file is read as the attempts are taken."""
    with open_table(path, exact=False) as table:
        rows = ((row.place, row.cells) for row in table.rows)
        if table.all_text:
            rows = ((place, row_of_cells(cells, table.delimiter, table.file, place)) for place, cells in rows)
        yield from read_placed_attempts(rows, mode, table.file, ignored)


def load_manifest(path: Path, mode: Mode, ignored: set[str] | None = None) -> Manifest:
    return read_manifest(jsontext.as_read_back(inputs.read_json(path)), mode, str(path), ignored)
