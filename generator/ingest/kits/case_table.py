"""A file of cases, held whole: what a column means depends on all its cells."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from generator.evidence import limits
from generator.evidence.problems import refusal
from generator.evidence.records.values import Json
from generator.ingest.tables.nested_rows import rows_of
from generator.ingest.tables.table import open_table


class CaseTable(NamedTuple):
    file: str
    columns: list[str]
    rows: dict[int, dict[str, Json]]  # by the number of the line on which each starts
    places: dict[int, str]  # the same, for a message
    is_sheet: bool = False  # CSV or XLSX, in which every value is text
    delimiter: str = ""  # of CSV

    def place(self, line: int, column: str = "") -> str:
        return f"{self.places[line]}, {column}" if column else self.places[line]


def read_cases(path: Path, is_question: Callable[[str], object]) -> CaseTable:
    with open_table(path, limits.FIXTURE_BYTES) as table:
        rows = rows_of(table, is_question)
    if not rows:
        remedy = "Write a case on each line; CSV starts with the columns' names."
        raise refusal(table.file, "", "there is no case", remedy, "missing")
    columns = table.header or list(dict.fromkeys(key for row in rows for key in row.cells))
    by_line, places = {row.number: row.cells for row in rows}, {row.number: row.place for row in rows}
    return CaseTable(table.file, columns, by_line, places, table.all_text, table.delimiter)
