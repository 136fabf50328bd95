"""Writing a sheet for a person to fill in, as CSV or XLSX, so that a spreadsheet keeps every cell as text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from generator.project import disk

_NARROWEST, _WIDEST = 12, 60  # a column, in characters
_CELL_CHARACTERS = 16_000  # Excel holds 32,767 UTF-16 units in a cell
_UNSHOWABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MONTH = "jan|f[eé][bv]|m[aä][ryi]|a[pvb]r|ju[nli]|a[uog][gûo]|sep|o[ck]t|nov|d[eéi][cz]|ene"
# Anything but a letter or a bracket may start a formula, a number or a date, and so may a few words.
_NOT_PLAIN_TEXT = re.compile(
    rf"(?i)[^\w{{\[]|\d|(?:true|false|wahr|falsch|vrai|faux|(?:{_MONTH})[^\W\d]*\W*\d[\W\d]*)\s*\Z"
)
# Where lists are separated by semicolons, a spreadsheet may cut a cell at one, or at a line break.
_INNER_FORMULA = re.compile(r'(?<=[;\t\n])(?="?(?:=|[-+@]\w+[(|]))')


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Write rows as XLSX or CSV, by the path's suffix. A text too long for one cell goes on in further columns."""
    lines = list(_spread(columns, [[as_cells(text) for text in row] for row in rows]))
    disk.replace(path, _as_xlsx(lines) if path.suffix.lower() == ".xlsx" else _as_csv(lines))


def as_cells(text: str) -> list[str]:
    """Split a text into as many cells as it needs. A character that no sheet can show is written as its escape."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _UNSHOWABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    return [text[start : start + _CELL_CHARACTERS] for start in range(0, len(text) or 1, _CELL_CHARACTERS)]


def _guarded(cell: str) -> str:
    """Put an apostrophe before anything in a CSV cell that a spreadsheet would compute or convert."""
    cell = _INNER_FORMULA.sub("'", cell)
    return f"'{cell}" if _NOT_PLAIN_TEXT.match(cell) else cell


def is_same_text(saved: str, written: str) -> bool:
    """Whether two cells are equal apart from apostrophes and white space, which a spreadsheet may drop."""
    return re.sub(r"[\s']", "", saved) == re.sub(r"[\s']", "", written)


def _spread(columns: Sequence[str], rows: list[list[list[str]]]) -> Iterator[list[str]]:
    spans = [max((len(row[index]) for row in rows), default=1) for index in range(len(columns))]
    pairs = zip(columns, spans, strict=True)
    yield [f"{name}, continued {number}" if number else name for name, span in pairs for number in range(span)]
    for row in rows:
        yield [cell for cells, span in zip(row, spans, strict=True) for cell in cells + [""] * (span - len(cells))]


def _as_csv(lines: list[list[str]]) -> bytes:
    """CSV in UTF-8, with the byte-order mark that Excel needs."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, line) for line in lines)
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
