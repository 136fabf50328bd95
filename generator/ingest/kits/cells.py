"""What the cells of a column of expected answers mean: values, or promptfoo's assertions.

Where two readings of a cell differ, the author is asked.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from generator.evidence import jsontext
from generator.evidence.problems import Problems, Refused, refusal, shown
from generator.evidence.records.values import Json
from generator.ingest.columns.roles import key_of


class Choices(NamedTuple):
    """What the options of `new` and `add` say about a new kit."""

    title: str | None = None
    task: str | None = None
    output: Literal["json", "text", "tool_calls"] = "json"
    labels: Sequence[str] = ()  # the fields whose answers come from a closed set
    text: Sequence[str] = ()  # the fields whose answers stay as they are written
    decimal: str | None = None
    lists: Literal["ordered", "unordered"] | None = None  # whether the positions in a list count
    rubric: str | None = None  # a judge grades the replies under it, and any key is only a reference


Cells = dict[int, str]  # by line

VERSION_OR_NUMBER = "could be a version, in which the last 0 counts, or a number"

_FORMULA_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|ERROR!|SPILL!|####+)")
_ROUNDED = re.compile(r"[0-9](?:[.,][0-9]+)?E\+(?:1[1-9]|[2-9][0-9])")  # how a sheet shows twelve digits or more
_CODE = re.compile(r"0[0-9]+|\+[0-9]{7,}|[0-9]{16,}|[0-9]+[eE][0-9]+")  # a postcode, telephone, account or part number
_FORMULA = re.compile(r"\\[a-z]|[0-9][/^][0-9]")
_DOTTED = re.compile(r"([0-9]+)\.([0-9]+)")
_MOST_MAJOR_VERSIONS = 3
_AMOUNT = r"-?[$€£¥]?(?:0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.[0-9]+)?"
_PLAIN_NUMERAL = re.compile(rf"(?:#+ )?{_AMOUNT}")
_LAST_LINE_OF_WORKING = re.compile(rf"(?i)(?:####|A:|(?:final )?answer:) *(?P<amount>{_AMOUNT})")
_MARKS = {"point": (".", ","), "comma": (",", ".")}  # decimal, thousands
_NUMERALS = {
    name: re.compile(
        rf"[+−-]?(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}\s'’][0-9]{{3}})+|(?=[{decimal}]))(?:[{decimal}][0-9]+)?"
        r"(?:[eE][+-]?[0-9]{1,2})?"
    )
    for name, (decimal, thousands) in _MARKS.items()
}


class CaseTable(NamedTuple):
    """A file of cases, held whole, because what a column means depends on all its cells."""

    file: str
    rows: dict[int, dict[str, Json]]  # by the number of the line on which each starts
    places: dict[int, str]  # how a message names each of those lines
    is_sheet: bool  # CSV or XLSX, in which every value is text
    delimiter: str  # of CSV

    def place(self, line: int, column: str = "") -> str:
        return f"{self.places[line]}, {column}" if column else self.places[line]


def embedded_json(table: CaseTable, column: str, opening: str) -> dict[int, Json] | None:
    """Parse a column whose cells are all JSON and start with a character of `opening`. None for any other column."""
    cells = filled_cells(table, column)
    if not cells or not all(cell[0] in opening and cell[-1] in "]}" for cell in cells.values()):
        return None
    values, problems = {}, []
    for line, cell in cells.items():
        try:
            values[line] = jsontext.parse_document(cell.encode(), table.file, line)
        except Refused as refused:
            problems += [problem._replace(place=table.place(line, column)) for problem in refused.problems]
    if values and problems:
        raise Refused(problem._replace(remedy="Mend it: the column's other values are JSON.") for problem in problems)
    return values or None


def read_answers(table: CaseTable, column: str, field: str, decimal: str | None, notes: list[str]) -> dict[int, Json]:
    """The value of each cell that is not blank."""
    filled = filled_cells(table, column)
    cells = {line: cell for line, cell in filled.items() if cell != "null"}
    nulls: dict[int, Json] = dict.fromkeys(filled.keys() - cells.keys())

    def unclear(line: int, cause: str, remedy: str) -> Refused:
        remedy += f" To keep the column as written, add --text {shown(field)}."
        return refusal(table.file, table.place(line, column), f"{shown(cells[line])} {cause}", remedy, "ambiguous")

    for line, cell in cells.items():
        if _FORMULA_ERROR.fullmatch(cell):
            raise unclear(line, "is a spreadsheet's error", "Mend the formula.")
        if _ROUNDED.fullmatch(cell):
            raise unclear(line, "looks like a long number that a spreadsheet rounded", "Write all its digits.")
    if all(cell.lower() in ("true", "false") for cell in cells.values()):
        return nulls | {line: cell.lower() == "true" for line, cell in cells.items()}
    if values := embedded_json(table, column, "[{"):
        return nulls | values
    words = [line for line, cell in cells.items() if not _readings(cell)]
    code = next((line for line, cell in cells.items() if _CODE.fullmatch(cell)), None)
    if odd := code or (None if decimal else _version_among(cells)):
        notes.append(f"{field} stays text, digits and all, because of {shown(cells[odd])} on {table.place(odd)}.")
    elif not decimal and (padded := doubtful_version(cells)):
        raise unclear(padded, VERSION_OR_NUMBER, "For numbers, add --decimal point.")
    elif not words:
        return nulls | _numbers(cells, decimal, table.delimiter, unclear)
    elif 2 * len(words) < len(cells) and (strays := [line for line in words if not _FORMULA.search(cells[line])]):
        raise unclear(
            strays[0], "is not a number, though most of the column's values are", "Write a number, or null for none."
        )
    return nulls | cells


def filled_cells(table: CaseTable, column: str) -> Cells:
    """The cells of a column that are not blank, as text."""
    return {line: cell for line, row in table.rows.items() if (cell := spelled(row.get(column, "")).strip())}


def spelled(value: Json) -> str:
    """Return a string unchanged, and any other value as JSON text."""
    return value if isinstance(value, str) else jsontext.dumps(value)


def as_lines(answers: Mapping[str, Json]) -> str:
    """Write answers as a plain-text reply, with a `name: answer` line for each."""
    return "\n".join(f"{name}: {spelled(answer)}" for name, answer in answers.items())


def could_spell(cell: str, value: Json) -> bool:
    """Whether a cell's text could stand for `value`, which is not a string: "1,5" could stand for 1.5."""
    cell = cell.strip()
    if isinstance(value, bool | None):
        return (cell.lower() or "null") == spelled(value)
    try:
        return value in _readings(cell).values() or value == jsontext.parse_strictly(jsontext.encode(cell))
    except ValueError:
        return False


def _version_among(cells: Cells) -> int | None:
    """Return the line number of a cell that must be a version, like 3.10 beside 3.9, or None.

    Amounts would be written with equally many decimals.
    """
    dotted = {line: match for line, cell in cells.items() if (match := _DOTTED.fullmatch(cell))}
    fewest_places: dict[str, int] = {}
    for whole, fraction in (match.groups() for match in dotted.values()):
        fewest_places[whole] = min(len(fraction), fewest_places.get(whole, len(fraction)))
    padded = (line for line, match in dotted.items() if match[2].endswith("0"))
    return next((line for line in padded if len(dotted[line][2]) > fewest_places[dotted[line][1]]), None)


def doubtful_version(cells: Cells) -> int | None:
    """Return the line number of a cell that could be a version or a number, like 3.10 beside 3.11, or None."""
    dotted = {line: match for line, cell in cells.items() if (match := _DOTTED.fullmatch(cell))}
    if len(dotted) < len(cells) or len({match[1] for match in dotted.values()}) > _MOST_MAJOR_VERSIONS:
        return None
    known = set(cells.values())
    for line, match in dotted.items():
        major, minor = match.groups()
        if re.fullmatch("[1-9]0", minor) and known & {f"{major}.{int(minor) + step}" for step in (-1, 1)}:
            return line
    return None


def decimal_mark(table: CaseTable, columns: Sequence[str], stated: str | None) -> str | None:
    """Return the user's decimal separator, or "comma" if a sheet's cell needs it to be a number, or None."""
    if stated or not table.is_sheet:
        return stated
    keys = (str(row.get(column)).strip() for row in table.rows.values() for column in columns)
    return "comma" if any([*_readings(cell)] == ["comma"] for cell in keys) else None


def _readings(cell: str) -> dict[str, Json]:
    """Return a dict from decimal separator to the cell's value with it. "1,234" is 1234 or 1.234."""
    readings = {}
    for name, (decimal, thousands) in _MARKS.items():
        if len(cell) < 100 and _NUMERALS[name].fullmatch(cell):
            plain = re.sub(rf"[{thousands}\s'’+]", "", cell).replace(decimal, ".").replace("−", "-")
            readings[name] = jsontext.parse_strictly(str(Decimal(plain)).encode())
    return readings


def _numbers(
    cells: Cells, decimal: str | None, delimiter: str, unclear: Callable[[int, str, str], Refused]
) -> dict[int, Json]:
    readings = {line: _readings(cell) for line, cell in cells.items()}
    marks = [decimal] if decimal else list(_MARKS)
    for line, reading in readings.items():
        if not reading.keys() & marks:
            raise unclear(line, f"is not a number with a decimal {marks[0]}", "Use one decimal mark in the column.")
        marks = [mark for mark in marks if mark in reading]
    for line, reading in readings.items():
        if reading[marks[0]] != reading[marks[-1]]:
            cause = f"could be {reading['point']} or {reading['comma']}"
            raise unclear(line, cause, "Add --decimal point or --decimal comma.")
        # Only semicolons vouch for a decimal comma: elsewhere, 1,2 is as likely a list.
        if "point" not in reading and not decimal and delimiter != ";":
            raise unclear(line, f"could be the number {reading['comma']}, or text", "For numbers, add --decimal comma.")
    return {line: reading[marks[0]] for line, reading in readings.items()}


def are_plain_numerals(values: list[Json]) -> bool:
    """Whether texts are amounts, as JSON files often hold them in quotes, and not codes or versions."""
    return all(isinstance(value, str) for value in values) and share_of_amounts(values) == 1


def share_of_amounts(values: list[Json]) -> float:
    """The share of values that are numbers or spell amounts. It is 0 if one of them is a code or a version."""
    texts = {number: value for number, value in enumerate(values, 1) if isinstance(value, str)}
    if not values or _version_among(texts) or any(map(_CODE.fullmatch, texts.values())):
        return 0
    return sum(bool(_PLAIN_NUMERAL.fullmatch(spelled(value))) or type(value) is float for value in values) / len(values)


def end_of_working(key: Json) -> re.Match[str] | None:
    """If an expected answer is a worked solution, as in GSM8K, match its last line. Group `amount` is the result."""
    working, _, last = key.strip().rpartition("\n") if isinstance(key, str) else ("", "", "")
    return _LAST_LINE_OF_WORKING.fullmatch(last) if working else None


FIELD = "reply"
_OURS = "equals|i?contains|contains-any|contains-all|starts-with|regex|is-json"
# These need code, a model or a measurement, which no rule of a kit has.
_OTHERS = (
    "javascript|python|ruby|fn|eval|grade|llm-rubric|g-eval|similar|levenshtein|rouge-n|bleu|gleu|meteor|factuality|"
    "classifier|moderation|webhook|latency|cost|perplexity|answer-relevance|select-best|finish-reason|"
    "(?:is|icontains|contains|context|model-graded)-[a-z-]+"
)
_ASSERTION = re.compile(rf"(?s)(?P<type>(?:not-)?(?:(?P<ours>{_OURS})|{_OTHERS}))(?:\([0-9.]+\))?(?::(?P<value>.*))?")
_COLUMN = re.compile("__expected[0-9]*")


def hold_assertions(table: CaseTable, columns: Sequence[str], choices: Choices) -> bool:
    """Whether the columns have promptfoo's own names, or a cell of a lone column is plainly a promptfoo assertion."""
    if not columns or any(key_of(column, "expected") in (*choices.text, *choices.labels) for column in columns):
        return False
    if all(map(_COLUMN.fullmatch, columns)):
        return True
    texts = (row.get(columns[0]) for row in table.rows.values() if len(columns) == 1)
    matches = (_ASSERTION.fullmatch(text.strip()) for text in texts if isinstance(text, str))
    return any(match and match["value"] and (match["ours"] or "-" in match["type"]) for match in matches)


def read_assertions(table: CaseTable, columns: Sequence[str]) -> dict[int, Json]:
    """Return a dict from line number to `expected`, read from promptfoo assertions. A bare value means `equals`."""
    problems = Problems()
    answers: dict[int, Json] = {}
    for line, row in table.rows.items():
        for column in columns:
            cell = _text_of(row.get(column))
            if not cell:
                continue
            if assertion := _assertion_in(cell):
                answers.setdefault(line, {FIELD: []})[FIELD].append(assertion)
            else:
                cause = f"{shown(cell)} is a promptfoo assertion that no rule here can recompute"
                remedy = "Run it in promptfoo and `add` the results, which keeps its verdicts. Or delete the row."
                problems.add(table.file, table.place(line, column), cause, remedy)
    problems.raise_any()
    return answers


def are_assertions(key: Json) -> bool:
    """Whether an expected answer is a list of assertions."""
    if not isinstance(key, list) or not all(
        isinstance(item, dict) and item.keys() <= {"type", "value"} for item in key
    ):
        return False
    return bool(key) and all(re.fullmatch(f"(?:not-)?(?:{_OURS})", str(item.get("type"))) for item in key)


def assertions_in(cells: Iterable[Json]) -> list[Json]:
    """What a row's cells would be as a list of assertions."""
    return [_assertion_in(text) for cell in cells if (text := _text_of(cell))]


def _text_of(cell: Json) -> str:
    return "" if cell is None else str(cell).strip()


def _assertion_in(cell: str) -> Json:
    """The assertion that a cell spells, or None if only promptfoo can run it."""
    match = _ASSERTION.fullmatch(cell)
    if not match:
        return None if cell.startswith("file://") else {"type": "equals", "value": cell}
    kind, value = match["type"], (match["value"] or "").strip()
    if match["ours"] == "is-json":
        return None if value else {"type": kind}
    if not match["ours"] or not value or "{{" in value or value.startswith("file://"):
        return None
    if match["ours"] in ("contains-any", "contains-all"):
        return {"type": kind, "value": [item.strip() for item in value.split(",")]}
    return {"type": kind, "value": value}
