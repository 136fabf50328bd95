"""A table that a person hands in, as a stream of rows: CSV and its kin, XLSX, JSONL, a JSON document or Parquet."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, dropwhile, islice, zip_longest
from pathlib import Path
from typing import IO

from msgspec import Struct, field, to_builtins

from generator.evidence import jsontext, limits
from generator.evidence.problems import Problems, listed, refusal, shown
from generator.evidence.records.values import Json
from generator.ingest.columns.names import known_as
from generator.ingest.tables import inputs, sheets
from generator.ingest.tables.rows import as_builtin
from generator.ingest.tables.sheets import Line

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_UNREAD_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
_MOST_TITLE_LINES = 20
_INDEX_NAME = re.compile(r"|Unnamed: 0(?:\.[0-9]+)?")  # as pandas writes its index, and reads it back
_PARQUET_BATCH = 1000

_DEEPEST = 4


class Row(Struct, gc=False):
    number: int  # of its line, or of its row where the file has no lines
    place: str  # like "line 3", for messages
    cells: dict[str, Json]


class Table(Struct):
    """An open table. Its `rows` can be read once, and malformed rows are refused together after the last one."""

    file: str
    rows: Iterator[Row] = field(default_factory=lambda: iter(()))
    header: list[str] = []  # empty for JSON, where each row has its own keys
    all_text: bool = False  # in CSV and XLSX, where a blank cell is ""
    delimiter: str = ""  # of CSV
    strays: int = 0  # how many of the entries read so far were not objects


@contextmanager
def open_table(
    path: Path, limit: int = limits.EVIDENCE_BYTES, *, exact: bool = True, nan: bool = False, skip_strays: bool = False
) -> Iterator[Table]:
    """Open a table in any of the formats that are read.

    `exact` and `nan` go to `jsontext.parse_document`. `skip_strays` counts non-objects instead of refusing them.
    """
    file = str(path)
    if path.suffix.lower() in _UNREAD_WORKBOOKS:
        raise refusal(
            file, "", "this spreadsheet format cannot be read", "Save the sheet as .xlsx or CSV UTF-8.", "syntax"
        )
    with inputs.opened(path, limit) as (stream, suffix):
        table = Table(file)
        if suffix == ".xlsx":
            _fill_from_sheet(table, sheets.read_xlsx(stream, file), "row")
        elif suffix == ".parquet":
            table.rows = _objects(table, _parquet_entries(stream, file, limit), skip_strays)
        elif suffix in _JSON_SUFFIXES or (suffix not in (".csv", ".tsv") and _starts_like_json(stream)):
            table.rows = _objects(table, _json_entries(stream, file, exact, nan), skip_strays)
        else:
            _refuse_too_many_records(path, limit, stream)
            table.delimiter, lines = sheets.read_csv(stream, file)
            _fill_from_sheet(table, lines, "line")
        yield table


def pick(cells: dict[str, Json], key: str, absent: Json = None) -> Json:
    """The value of a column, or at a dotted path like `output.0`, which may lead into a cell that holds JSON."""
    if key in cells or "." not in key:
        return cells.get(key, absent)
    return _follow(cells, key.split("."), absent)


def _follow(value: Json, steps: list[str], absent: Json) -> Json:
    if not steps:
        return value
    value = jsontext.parsed_if_json(value)
    if isinstance(value, list) and re.fullmatch("-?[0-9]{1,9}", steps[0]) and -len(value) <= int(steps[0]) < len(value):
        return _follow(value[int(steps[0])], steps[1:], absent)
    if isinstance(value, dict):
        for length in range(len(steps), 0, -1):  # a key may have dots of its own
            if (name := ".".join(steps[:length])) in value:
                return _follow(value[name], steps[length:], absent)
    return absent


def _starts_like_json(stream: IO[bytes]) -> bool:
    start = stream.read(256)
    stream.seek(0)
    return start.lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n").startswith((b"{", b"["))  # past any byte-order mark


def _json_entries(stream: IO[bytes], file: str, exact: bool, nan: bool) -> Iterator[tuple[int, str, Json]]:
    documents = jsontext.parse_documents(stream, file, exact=exact, nan=nan)
    for line, document in documents:
        if not isinstance(document, list):
            yield line or 1, f"line {line or 1}", document
            break
        if (second := next(documents, None)) is None:
            yield from ((number, f"row {number}", entry) for number, entry in enumerate(document, 1))
            return
        documents = chain([(line, document), second], documents)
        break
    for line, document in documents:
        yield line, f"line {line}", document


def _parquet_entries(stream: IO[bytes], file: str, limit: int) -> Iterator[tuple[int, str, Json]]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        remedy = "Install the generator with its extra `parquet`, or `pip install pyarrow`."
        raise refusal(file, "", "reading Parquet needs pyarrow", remedy, "missing") from None
    try:
        source = parquet.ParquetFile(stream)
        if source.metadata.num_rows > limits.ATTEMPTS:
            raise jsontext.too_many_rows(file)
        columns = [name for name in source.schema_arrow.names if not name.startswith("__index_level_")]
        number = size = 0
        for batch in source.iter_batches(_PARQUET_BATCH, columns=columns):
            if (size := size + batch.nbytes) > limit:
                raise inputs.too_large(file, limit)
            for entry in to_builtins(batch.to_pylist(maps_as_pydicts="strict"), enc_hook=as_builtin, str_keys=True):
                number += 1
                yield number, f"row {number}", entry
    except (pyarrow.ArrowException, OSError) as error:
        raise refusal(file, "", f"not valid Parquet: {error}", "Copy or download it again.", "syntax") from None
    except (ValueError, OverflowError, KeyError) as error:  # such as a date after 9999, or a map with a key twice
        remedy = "Leave its column out, or save it as text."
        raise refusal(file, "", f"one of its values cannot be read: {error}", remedy, "shape") from None


def _objects(table: Table, entries: Iterator[tuple[int, str, Json]], skip_strays: bool) -> Iterator[Row]:
    problems = Problems()
    for count, (number, place, entry) in enumerate(problems.gathered(entries), 1):
        if count > limits.ATTEMPTS:
            raise jsontext.too_many_rows(table.file)
        if isinstance(entry, dict):
            yield Row(number, place, entry)
        elif skip_strays:
            table.strays += 1
        else:
            remedy = "Write one row on each line, or one list of rows."
            problems.add(table.file, place, f"expected a JSON object, found {shown(entry)}", remedy, "shape")
    problems.raise_any()


def _refuse_too_many_records(path: Path, limit: int, stream: IO[bytes]) -> None:
    """Refuse a CSV file with too many rows. Counting its lines is not enough, since a cell may hold line breaks."""
    if jsontext.holds_more_than(limits.ATTEMPTS, b"\n", stream):
        with inputs.opened(path, limit) as (again, _):
            filled = (line for line in sheets.read_csv(again, str(path))[1] if any(line.cells))
            if next(islice(filled, limits.ATTEMPTS + 1, None), None):
                raise jsontext.too_many_rows(str(path))


def _fill_from_sheet(table: Table, lines: Iterator[Line], unit: str) -> None:
    """Set a table's header and rows from a sheet's lines. `unit` is what a message calls a line."""
    table.all_text = True
    top = list(islice(dropwhile(lambda line: not _reach(line), lines), _MOST_TITLE_LINES))
    if not top:
        return
    start = _header_index(top)
    header = top[start]
    names = [name.strip().removeprefix("\ufeff") for name in header.cells]
    table.header = [name for name in names if not _INDEX_NAME.fullmatch(name)]
    if len(table.header) < 2 and not known_as("input", table.header):  # cases with no key need only one
        cause = f"expected the names of two or more columns, found only {shown(' '.join(names).strip())}"
        remedy = "Separate the names with commas, semicolons or tabs."
        raise refusal(table.file, f"{unit} {header.number}", cause, remedy, "shape")
    for name, count in Counter(table.header).items():
        if count > 1:
            cause = f"{count} columns are named {shown(name)}"
            raise refusal(table.file, f"{unit} {header.number}", cause, "Rename one.", "duplicate")
    names = [name if name in table.header else "" for name in names]
    table.rows = _under_names(Line(header.number, names), chain(top[start + 1 :], lines), table.file, unit)


def _reach(line: Line) -> int:
    """How many cells a line has, up to the last that is not blank."""
    return next((index for index in range(len(line.cells), 0, -1) if line.cells[index - 1].strip()), 0)


def _header_index(top: list[Line]) -> int:
    """Find the header below any title: a line with one cell, or lines that a blank separates from a wider table."""
    filled = [sum(bool(cell.strip()) for cell in line.cells) for line in top]
    candidates = [index for index, count in enumerate(filled) if count > 1]
    if not candidates:
        return next(index for index, count in enumerate(filled) if count)
    for index in candidates[1:]:
        below = [_reach(line) for line in top[index + 1 :] if _reach(line)]
        is_wider = _reach(top[index]) > max(map(_reach, top[:index]))
        if not filled[index - 1] and is_wider and _reach(top[index]) in below:
            return index
    return candidates[0]


def _under_names(header: Line, lines: Iterator[Line], file: str, unit: str) -> Iterator[Row]:
    problems, names, width = Problems(), header.cells, _reach(header)
    for line in problems.gathered(lines):
        if not _reach(line):
            continue
        place = f"{unit} {line.number}"
        if fault := _fault_in(line.cells, names, width, f"{unit} {header.number}"):
            problems.add(file, place, *fault, "shape")
        else:
            yield Row(line.number, place, {name: cell for name, cell in zip(names, line.cells, strict=False) if name})
    problems.raise_any()


def _fault_in(cells: list[str], names: list[str], width: int, header_place: str) -> tuple[str, str] | None:
    """What is wrong with a row, and the remedy; None if the row fits the header."""
    if len(cells) < width:
        cause = f"expected {width} values, as on {header_place}, found {len(cells)}: {listed(cells, 3)}"
        return cause, f"Complete the row or, if it is a note, delete it. {sheets.QUOTING}"
    for index, (name, cell) in enumerate(zip_longest(names, cells, fillvalue="")):
        is_row_number = index < width and not any(names[:index]) and cell.strip().isdecimal()
        if not name and cell.strip() and not is_row_number:
            remedy = f"Name its column on {header_place} or, if that is a title, delete it. {sheets.QUOTING}"
            return f"the value {shown(cell)} is under no column name", remedy
    if all(cell.strip().removeprefix("\ufeff") == name for name, cell in zip(names, cells, strict=False) if name):
        return "this row repeats the columns' names", "Delete it."
    return None


def rows_of(table: Table, is_question: Callable[[str], object], key: str | None = None) -> list[Row]:
    """A table's rows, or the list of rows inside a JSON document like {"accuracy": 0.5, "outputs": [...]}.

    `key` is the path that --rows gives. `is_question` says whether a column's name suggests a question.
    """
    rows = list(table.rows)
    if len(rows) == 1 and not key and {"columns", "data"} <= rows[0].cells.keys() <= {"columns", "data", "index"}:
        return _under_columns(rows[0].cells["columns"], rows[0].cells["data"], table.file)
    lists = dict(_lists_of_objects(rows[0].cells, ())) if len(rows) == 1 and not table.all_text else {}
    if key and key not in lists:
        remedy = f"It has such a list under {listed(lists)}." if lists else "Leave out --rows."
        raise refusal(table.file, "--rows", f"there is no list of rows under {shown(key)}", remedy, "missing")
    paths = [key] if key else _likely(lists, rows[0], is_question) if lists else []
    if not paths:
        return rows
    if len(paths) > 1:
        remedy = f"Save one of the lists as a file of its own. `add` can also be told which, like --rows {paths[0]}"
        raise refusal(table.file, "", f"the rows could be those under any of {listed(paths)}", remedy, "ambiguous")
    [path] = paths
    if len(lists[path]) > limits.ATTEMPTS:
        raise jsontext.too_many_rows(table.file)
    return [Row(number, f"row {number} of {path}", cells) for number, cells in enumerate(lists[path], 1)]


def _under_columns(names: Json, data: Json, file: str) -> list[Row]:
    """Read the rows of a table as MLflow and pandas save it: the columns' names, and a list of cells for each row."""
    remedy = "Give the table as it was saved."
    if not isinstance(names, list) or not isinstance(data, list) or len({*map(str, names)}) < len(names):
        raise refusal(file, "", "expected a list of distinct `columns`, and a list of rows in `data`", remedy, "shape")
    if len(data) > limits.ATTEMPTS:
        raise jsontext.too_many_rows(file)
    rows = []
    for number, cells in enumerate(data, 1):
        place = f"row {number} of data"
        if not isinstance(cells, list) or len(cells) != len(names):
            raise refusal(file, place, f"expected a list of {len(names)} values, found {shown(cells)}", remedy, "shape")
        rows.append(Row(number, place, dict(zip(map(str, names), cells, strict=True))))
    return rows


def _likely(lists: dict[str, list[Json]], document: Row, is_question: Callable[[str], object]) -> list[str]:
    """The paths of the lists that may be the rows. Empty if the document is itself a row that holds some list."""
    asking = [path for path, entries in lists.items() if any(map(is_question, entries[0]))]
    holders = {path.partition(".")[0] for path in lists}
    own = document.cells.keys() - holders
    if not any(map(is_question, own)):
        return asking or list(lists)
    # The document has a question of its own, so a list is the rows only if its entries have more keys than it has.
    return [path for path in asking if len(lists[path][0]) > len(own)]


def _lists_of_objects(members: dict[str, Json], at: tuple[str, ...]) -> Iterator[tuple[str, list[Json]]]:
    """Each list of objects, with its dotted path. A conversation's messages are skipped."""
    for name, value in members.items():
        if isinstance(value, dict) and len(at) < _DEEPEST:
            yield from _lists_of_objects(value, (*at, name))
        elif isinstance(value, list) and {*map(type, value)} == {dict} and "role" not in value[0]:
            yield ".".join((*at, name)), value
