"""A table's rows as a kit's cases."""

from collections.abc import Iterable, Sequence

from generator.evidence.kits.cases import Case
from generator.evidence.names import collisions
from generator.evidence.problems import Problems, listed, refusal, shown
from generator.evidence.records.values import Json
from generator.ingest.columns.roles import Columns, Side, key_of
from generator.ingest.kits import cells
from generator.ingest.kits.cells import CaseTable, Choices

Values = dict[int, Json]  # by line; a line that has no value is left out

DEFAULT_CLASS = "general"
_FILL_IN = "Fill it in, or delete the row."


def make_cases(
    table: CaseTable, roles: Columns, choices: Choices, notes: list[str], *, may_hold_assertions: bool
) -> list[Case]:
    """Make a case of each row. A case's `line` is its line in the table's file."""
    inputs = _inputs(table, roles.input)
    if may_hold_assertions and cells.hold_assertions(table, roles.expected, choices):
        answers = cells.read_assertions(table, roles.expected)
    else:
        answers = _answers(table, roles.expected, choices, notes)
    asking = {line for column in roles.input for line in _lines_that_ask(table, column)}
    problems = Problems()
    cases = []
    for number, (line, row) in enumerate(table.rows.items(), 1):
        case_id = _text(table, line, roles.id) if roles.id else f"case-{number}"
        if not case_id:
            problems.add(table.file, table.place(line), "the case has no ID", _FILL_IN, "missing")
        elif line not in asking:
            problems.add(table.file, table.place(line), "the case has no input", _FILL_IN, "missing")
        elif roles.expected and line not in answers:
            remedy = f"{_FILL_IN} If the right answer is nothing, write null."
            problems.add(table.file, table.place(line), "the case has no expected answer", remedy, "missing")
        else:
            class_name = _text(table, line, roles.class_name) or DEFAULT_CLASS
            rationale = _text(table, line, roles.rationale)
            example = (row.get(roles.example) or None) if roles.example else None
            cases.append(Case(case_id, class_name, inputs[line], answers.get(line, {}), rationale, example, line))
    problems.extend(collisions(((case.id, table.place(case.line)) for case in cases), "case ID", table.file))
    problems.raise_any()
    classes = dict.fromkeys(case.class_name for case in cases)
    if len({name.casefold() for name in classes}) < len(classes):
        notes.append(f"Some classes differ only in letter case, and are counted apart: {listed(classes, 20)}.")
    return cases


def _lines_that_ask(table: CaseTable, column: str) -> Iterable[int]:
    """The lines that have an input. An empty text counts in JSON, but in a sheet it is a forgotten cell."""
    if table.is_sheet:
        return cells.filled_cells(table, column)
    return (line for line, row in table.rows.items() if row.get(column) not in (None, {}))


def _inputs(table: CaseTable, columns: Sequence[str]) -> Values:
    by_column = {}
    for column in columns:
        objects = table.is_sheet and column.lower() == "input" and cells.embedded_json(table, column, "{")
        by_column[column] = objects or _column(table, column)
    if [column.lower() for column in columns] == ["input"]:
        whole = by_column[columns[0]]
        if all(isinstance(value, str | list | dict | None) for value in whole.values()):
            return {line: whole.get(line) for line in table.rows}
    merged = _merged(table, by_column, "input")
    return {line: merged.get(line) for line in table.rows}


def _answers(table: CaseTable, columns: Sequence[str], choices: Choices, notes: list[str]) -> Values:
    by_column: dict[str, Values] = {}
    for column in columns:
        field = key_of(column, "expected")
        if not table.is_sheet:
            by_column[column] = _column(table, column)
        elif field in choices.text or field in choices.labels:
            by_column[column] = cells.filled_cells(table, column)
        else:
            by_column[column] = cells.read_answers(table, column, field, choices.decimal, notes)
    answered = [line for line in table.rows if any(line in values for values in by_column.values())]
    for column, values in by_column.items() if table.is_sheet else ():
        if blank := [line for line in answered if line not in values]:
            where = f"{len(blank):,}, first on {table.place(blank[0])}"
            notes.append(f"Blanks in {shown(column)} are read as null ({where}).")
            values |= dict.fromkeys(blank)
    return _merged(table, by_column, "expected")


def _column(table: CaseTable, column: str) -> Values:
    return {line: row[column] for line, row in table.rows.items() if column in row}


def _merged(table: CaseTable, by_column: dict[str, Values], side: Side) -> Values:
    """Merge several columns into one dict per row, to serve as the case's `input` or `expected` (the `side`).

    If a column named after the side holds objects, their members go straight into the dict.
    """
    merged: Values = {}
    for column, values in by_column.items():
        key = key_of(column, side)
        holds_objects = column.lower() == side and any(isinstance(value, dict) for value in values.values())
        for line, value in values.items():
            if holds_objects and not isinstance(value, dict):
                cause = f"expected an object, as in other cases, found {shown(value)}"
                raise refusal(table.file, table.place(line, column), cause, "Give every case the same form.", "shape")
            members = value if holds_objects else {key: value}
            so_far = merged.setdefault(line, {})
            if twice := members.keys() & so_far.keys():
                cause = f"another column also gives {side}.{min(twice)}"
                raise refusal(table.file, table.place(line, column), cause, "Rename one.", "duplicate")
            so_far.update(members)
    return merged


def _text(table: CaseTable, line: int, column: str | None) -> str:
    value = table.rows[line].get(column) if column else None
    if isinstance(value, dict | list):
        cause = f"expected text, found {shown(value)}"
        raise refusal(table.file, table.place(line, str(column)), cause, "Correct it.", "shape")
    return "" if value is None else cells.spelled(value).strip()
