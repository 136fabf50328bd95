"""A sheet for a person to fill in, as CSV or XLSX. Every cell of it is text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from generator.ingest.tables.sheet_text import as_cells, guarded
from generator.project import disk

_NARROWEST, _WIDEST = 12, 60  # a column, in characters


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A text too long for one cell goes on in further columns."""
    lines = list(_spread(columns, [[as_cells(text) for text in row] for row in rows]))
    disk.replace(path, _as_xlsx(lines) if path.suffix.lower() == ".xlsx" else _as_csv(lines))


def _spread(columns: Sequence[str], rows: list[list[list[str]]]) -> Iterator[list[str]]:
    spans = [max((len(row[index]) for row in rows), default=1) for index in range(len(columns))]
    pairs = zip(columns, spans, strict=True)
    yield [f"{name}, continued {number}" if number else name for name, span in pairs for number in range(span)]
    for row in rows:
        yield [cell for cells, span in zip(row, spans, strict=True) for cell in cells + [""] * (span - len(cells))]


def _as_csv(lines: list[list[str]]) -> bytes:
    """Excel needs the byte-order mark to read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(guarded, line) for line in lines)
    return text.getvalue().encode("utf-8-sig")


def _as_xlsx(lines: list[list[str]]) -> bytes:
    import openpyxl
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    book, wrapped = openpyxl.Workbook(), Alignment(wrap_text=True, vertical="top")
    sheet = book.worksheets[0]
    sheet.freeze_panes = "A2"
    for column, texts in enumerate(zip(*lines, strict=True), 1):
        sheet.column_dimensions[get_column_letter(column)].width = min(max(_NARROWEST, *map(len, texts)), _WIDEST)
        for row, text in enumerate(texts, 1):
            cell = sheet.cell(row, column, text)
            cell.data_type, cell.quotePrefix, cell.alignment = "s", True, wrapped  # or `=1+1` would be a formula
            if not text:
                cell.number_format = "@"  # what is typed here stays text too
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
