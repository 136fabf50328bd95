"""A file of cases, JSONL or CSV, as rows under column names."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from generator.evidence import jsontext, limits
from generator.evidence.problems import Problems, refusal, shown
from generator.evidence.yamltext import decode_prose
from generator.project import disk

_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'(?i)"?sep=([^\n])"?[,;\t]*(?=\n)')
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_QUOTING = 'Put a cell that holds the separator or a line break in double quotes, and write a quote in it as "".'


class Table(NamedTuple):
    file: str
    columns: list[str]
    rows: dict[int, dict[str, Any]]  # by the line on which each starts
    delimiter: str = ""  # of CSV, in which every value is text


def read_table(path: Path) -> Table:
    file, suffix = str(path), path.suffix.lower()
    if suffix in _WORKBOOKS:
        raise refusal(file, "", "this is a spreadsheet's own format", "Save the sheet as CSV UTF-8.")
    data = disk.read(path, limits.FIXTURE_BYTES)
    if data.count(b"\n") > limits.CASES:
        raise refusal(file, "", f"the file exceeds the limit of {limits.CASES:,} lines", "Split the kit.")
    if suffix in (".csv", ".tsv", ".txt"):
        table = _read_csv(decode_prose(data, file), file)
    elif suffix in (".jsonl", ".ndjson", ".json"):
        table = _read_jsonl(data, file)
    else:
        raise refusal(file, "", "its name does not say which format it has", "End the name with .csv, .tsv or .jsonl.")
    if not table.rows:
        raise refusal(file, "", "there is no case", "Write a case on each line; CSV starts with the columns' names.")
    return table


def _read_jsonl(data: bytes, file: str) -> Table:
    rows = dict(jsontext.parse_lines(io.BytesIO(data), file))
    for line, row in rows.items():
        if not isinstance(row, dict):
            cause = f"expected a JSON object, found {shown(row)}"
            raise refusal(file, f"line {line}", cause, "Write one case on each line, with no list around them.")
    return Table(file, list(dict.fromkeys(key for row in rows.values() for key in row)), rows)


def _read_csv(text: str, file: str) -> Table:
    if "\0" in text:
        raise refusal(file, "", "the text is not UTF-8", "Save the sheet as CSV UTF-8.")
    csv.field_size_limit(limits.FIXTURE_BYTES)
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        first = next((line for line in io.StringIO(text) if line.strip(f'{_DELIMITERS} "\n')), "")
        delimiter = max(_DELIMITERS, key=re.sub('"[^"]*"', "", first).count)
    records = _records(text, delimiter, file)
    header_line, header = next(records, (0, []))
    names = [name.strip() for name in header]
    columns = [name for name in names if name]
    if len(columns) == 1:
        cause = f"expected the names of two or more columns, found only {shown(columns[0])}"
        remedy = "Remove any title above the names, and separate them with commas, semicolons or tabs."
        raise refusal(file, f"line {header_line}", cause, remedy)
    for name, count in Counter(columns).items():
        if count > 1:
            raise refusal(file, f"line {header_line}", f"{count} columns are named {shown(name)}", "Rename one.")

    problems = Problems()
    rows = {}
    width = names.index(columns[-1]) + 1 if columns else 0
    for line, cells in records:
        if len(cells) < width:
            cause = f"expected {width} cells, as on line {header_line}, found {len(cells)}"
            problems.add(file, f"line {line}", cause, f"Complete the row or, if it is no case, delete it. {_QUOTING}")
        elif stray := next((cell for name, cell in zip_longest(names, cells) if not name and (cell or "").strip()), ""):
            cause = f"the cell {shown(stray)} is under no column name"
            problems.add(file, f"line {line}", cause, f"Name its column on line {header_line}. {_QUOTING}")
        elif [cell.strip() for cell in islice(cells, width)] == names[:width]:
            problems.add(file, f"line {line}", "this row repeats the columns' names", "Delete it.")
        rows[line] = {name: cell for name, cell in zip(names, cells, strict=False) if name}
    problems.raise_any()
    return Table(file, columns, rows, delimiter)


def _records(text: str, delimiter: str, file: str) -> Iterator[tuple[int, list[str]]]:
    """The records that are not blank, each with its first line."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise refusal(file, f"line {line}", f"not valid CSV: {error}", _QUOTING) from None
