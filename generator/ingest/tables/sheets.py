"""Reading CSV and XLSX files as lines of text cells, and writing them so that spreadsheets keep each cell as text."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from generator.evidence import jsontext, limits
from generator.evidence.problems import Refused, listed, refusal
from generator.project import disk

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.reader.excel import ExcelReader

QUOTING = 'Put a value that holds the separator or a line break in double quotes, and write a quote in it as "".'

_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'(?i)"?sep=([^\r\n])"?[,;\t]*\s*')
_SAMPLE_LINES = 200
_DIGITS_IN_FORMAT = re.compile(r"[#,]*(?P<whole>0+)(?:\.(?P<fraction>0+))?(?P<percent>%)?")
_DECORATION_IN_FORMAT = re.compile(r'"[^"]*"|\[[^\]]*\]|[_*\\].|[$€£¥ ]|;.*')
_SPREADSHEET_DIGITS = 15
_UNCALCULATED = "\0"  # stands in for a formula that has no result; no cell of a workbook can hold this character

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


class Line(NamedTuple):
    """One record of a sheet. In CSV, `number` is the line on which it starts."""

    number: int
    cells: list[str]


def read_csv(stream: IO[bytes], file: str) -> tuple[str, Iterator[Line]]:
    """Returns the file's separator and its lines."""
    csv.field_size_limit(limits.EVIDENCE_BYTES)
    lines = _text_lines(stream, file)
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (declared := _DECLARED_DELIMITER.fullmatch(sample[0])):
        delimiter, sample[0] = declared[1], sample[0][len(sample[0].rstrip("\r\n")) :]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(sample, candidate))
    return delimiter, _records(chain(sample, lines), delimiter, _is_spaced(sample, delimiter), file)


def read_xlsx(stream: IO[bytes], file: str) -> Iterator[Line]:
    """The lines of the only visible sheet that holds a table."""
    from openpyxl import load_workbook
    from openpyxl.reader.excel import ExcelReader

    with _workbook_errors_refused(file):
        reader = ExcelReader(stream, read_only=True, data_only=True)
        reader.read()
        values, formulas = reader.wb, load_workbook(stream, read_only=True)
        is_stale = _awaits_calculation(reader)
        visible = [sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"]
        tables = [name for name in visible if _is_table(_sheet(values, formulas, name, is_stale))]
        if len(tables) > 1:
            cause = f"the workbook has several sheets with a table: {listed(tables)}"
            raise refusal(file, "", cause, "Save the one that you mean as a file of its own.", "ambiguous")
        name = (tables or visible)[0]
        lines = list(_sheet(values, formulas, name, is_stale))
        _refuse_uncalculated(lines, file)
        _fill_merged_cells(lines, _merged_ranges(reader, name))
    width = max((len(line.cells) for line in lines), default=0)
    if sum(any(line.cells) for line in lines) > limits.ATTEMPTS + 1:  # and the header
        raise jsontext.too_many_rows(file)
    return (Line(number, cells + [""] * (width - len(cells)) if any(cells) else []) for number, cells in lines)


def _text_lines(stream: IO[bytes], file: str) -> Iterator[str]:
    """The file's lines, each with LF in place of the file's own line end, inside quoted cells too."""
    stream = jsontext.as_utf8(stream, file)
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    try:
        first = text.readline()
        line_end = first[len(first.rstrip("\r\n")) :] or "\n"
        for number, line in enumerate(chain([first], text), 1):
            if "\0" in line and number == 1:
                raise refusal(file, "", "this is not text", "Save the sheet as .xlsx or CSV UTF-8.", "encoding")
            yield line.replace(line_end, "\n")
    except UnicodeDecodeError:
        stream.seek(0)
        jsontext.decode(stream.read(), file)  # raises a refusal that gives the line
        raise


def _regularity(sample: list[str], delimiter: str) -> tuple[int, int]:
    """Return how many sample rows this delimiter splits into the commonest number of cells, and that number."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in csv.reader(sample, delimiter=delimiter, skipinitialspace=True, strict=True):
            widths[len(cells)] += 1
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _is_spaced(sample: list[str], delimiter: str) -> bool:
    """Whether a space follows each separator, as in a file typed by hand. Otherwise a space is the cell's own."""
    widest = max(sample[:3], key=lambda line: line.count(delimiter), default="")
    first = next((line for line in sample if line.count(delimiter) * 2 > widest.count(delimiter)), "")
    return delimiter in first and first.count(delimiter) == first.count(f"{delimiter} ")


def _records(lines: Iterable[str], delimiter: str, spaced: bool, file: str) -> Iterator[Line]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    number = 1
    try:
        for cells in reader:
            yield Line(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise refusal(file, f"line {number}", f"not valid CSV: {error}", QUOTING, "syntax") from None


def _awaits_calculation(reader: "ExcelReader") -> bool:
    """Whether a workbook asks to be calculated on opening, as XlsxWriter's do. Their formulas' results are all 0.

    The XML is read here because openpyxl reports `fullCalcOnLoad` as true when the file does not set it.
    """
    settings = _elements(reader, reader.parser.workbook_part_name, "calcPr")
    return any(found.get("fullCalcOnLoad") in ("1", "true") for found in settings)


def _merged_ranges(reader: "ExcelReader", name: str) -> Iterator[str]:
    """A sheet's merged ranges, like D2:D4, which openpyxl does not give when it streams a sheet."""
    part = next(relation.target for sheet, relation in reader.parser.find_sheets() if sheet.name == name)
    return (found["ref"] for found in _elements(reader, part, "mergeCell"))


def _elements(reader: "ExcelReader", part: str, tag: str) -> Iterator[dict[str, str]]:
    """The attributes of each element with this tag in one of the workbook's XML files."""
    from xml.etree.ElementTree import iterparse

    with reader.archive.open(part) as xml:
        for _, element in iterparse(xml):
            if element.tag.endswith(f"}}{tag}"):
                yield dict(element.attrib)
            element.clear()


def _sheet(values: "Workbook", formulas: "Workbook", name: str, is_stale: bool) -> Iterator[Line]:
    from openpyxl.utils.escape import unescape

    sheets = values[name], formulas[name]
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state them wrongly
    for number, (cells, sources) in enumerate(zip(*sheets, strict=True), 1):
        texts = [unescape(_as_shown(cell.value, cell.number_format)) for cell in cells]
        for index, (cell, source) in enumerate(zip(cells, sources, strict=True)):
            if source.data_type == "f" and (is_stale or (cell.value is None and cell.data_type == "n")):
                texts[index] = _UNCALCULATED
        yield Line(number, texts)


def _refuse_uncalculated(lines: list[Line], file: str) -> None:
    from openpyxl.utils import get_column_letter

    for number, cells in lines:
        if _UNCALCULATED in cells:
            place = f"column {get_column_letter(cells.index(_UNCALCULATED) + 1)}, row {number}"
            remedy = (
                "Open the workbook in a spreadsheet, recalculate it (Ctrl+Shift+F9 in LibreOffice) and save it. "
                "If the value is text, format it as text."
            )
            raise refusal(file, place, "this formula was never calculated", remedy)


def _fill_merged_cells(lines: list[Line], ranges: Iterable[str]) -> None:
    """Copy each merged cell's value from its top left to the other cells that it covers.

    A line with nothing outside the merged cell is a title or padding, and stays as it is.
    """
    from openpyxl.worksheet.cell_range import CellRange

    width = max((len(line.cells) for line in lines), default=0)
    for merged in map(CellRange, ranges):
        covered = lines[merged.min_row - 1 : merged.max_row]
        start, end = merged.min_col - 1, min(merged.max_col, width)
        value = "".join(covered[0].cells[start : start + 1]) if covered else ""
        for _, cells in covered:
            if any(cells[:start]) or any(cells[end:]):
                cells.extend([""] * (end - len(cells)))
                cells[start:end] = [value] * (end - start)


def _is_table(lines: Iterator[Line]) -> bool:
    """Whether a sheet has at least two rows of two cells, unlike a cover sheet or a sheet of notes."""
    wide = (line for line in lines if sum(map(bool, line.cells)) > 1)
    return len(list(islice(wide, 2))) == 2


def _as_shown(value: object, number_format: str | None) -> str:
    """A cell's value as text. Dates are in ISO form, since how a sheet shows them depends on who opens it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number_as_shown(value, number_format or "")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _number_as_shown(value: float, number_format: str) -> str:
    """The number with its format's leading zeros, decimals and per cent sign, but no currency or grouping."""
    number = Decimal(value if isinstance(value, int) else f"{value:.{_SPREADSHEET_DIGITS}g}")
    digits = _DIGITS_IN_FORMAT.fullmatch(_DECORATION_IN_FORMAT.sub("", number_format))
    if not digits:
        return f"{number:f}"
    if digits["percent"]:
        number *= 100
    step = Decimal(10) ** -len(digits["fraction"] or "")
    rounded = abs(number).quantize(step, ROUND_HALF_UP, Context(prec=400))
    whole, point, fraction = f"{rounded:f}".partition(".")
    sign = "-" if number < 0 else ""
    return f"{sign}{whole.zfill(len(digits['whole']))}{point}{fraction}{digits['percent'] or ''}"


@contextmanager
def _workbook_errors_refused(file: str) -> Iterator[None]:
    """Silence openpyxl's warnings, and refuse the file on any error, since it has no error class of its own."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (Refused, MemoryError):
        raise
    except Exception as error:
        cause = f"it cannot be read as a workbook: {error}"
        raise refusal(file, "", cause, "Save it again as .xlsx with no password, or as CSV UTF-8.", "syntax") from None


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
