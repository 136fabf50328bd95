"""A table's rows as a kit's cases."""

from typing import Any

from generator.evidence import jsontext
from generator.evidence.names import collisions
from generator.evidence.problems import Problems, listed, refusal, shown
from generator.evidence.rules import Case
from generator.scaffold import cells
from generator.scaffold.choices import Choices
from generator.scaffold.columns import Roles, key_of
from generator.scaffold.tables import Table

Values = dict[int, Any]  # by line; a line that has no value is left out

_ONLY_CLASS = "general"


def make_cases(table: Table, roles: Roles, choices: Choices, notes: list[str]) -> list[Case]:
    """Each case's `line` is its line in the table's file."""
    inputs = _inputs(table, roles["input"])
    answers = _answers(table, roles["expected"], choices, notes)
    problems = Problems()
    cases = []
    for number, (line, row) in enumerate(table.rows.items(), 1):
        with problems.gathering():
            about = {role: _text(table, line, roles[role]) for role in ("id", "class", "rationale")}
            if roles["id"] and not about["id"]:
                raise refusal(table.file, f"line {line}", "the case has no ID", "Fill it in, or delete the row.")
            # In JSON, an empty text is written on purpose; in a sheet, it is a cell that was forgotten.
            if inputs[line] in (None, {}) or (table.delimiter and not any(row[name] for name in roles["input"])):
                raise refusal(table.file, f"line {line}", "the case has no input", "Fill it in, or delete the row.")
            if not answers[line]:
                remedy = "Fill it in, or delete the row. If the right answer is nothing, write null."
                raise refusal(table.file, f"line {line}", "the case has no expected answer", remedy)
            example = next((row[column] for column in roles["example"] if row.get(column)), None)
            identity = (about["id"] or f"case-{number}", about["class"] or _ONLY_CLASS)
            cases.append(Case(*identity, inputs[line], answers[line], about["rationale"], example, line))
    problems.extend(collisions(((case.id, f"line {case.line}") for case in cases), "case ID", table.file))
    problems.raise_any()
    classes = dict.fromkeys(case.class_name for case in cases)
    if len({name.casefold() for name in classes}) < len(classes):
        notes.append(f"Some classes differ only in letter case, and are counted apart: {listed(classes, 20)}.")
    if not roles["id"]:
        notes.append("The cases have no IDs, so they are case-1, case-2 and so on. Outputs must use those.")
    return _with_nulls(cases, table, roles["expected"], notes) if table.delimiter else cases


def _inputs(table: Table, columns: list[str]) -> Values:
    values = {}
    for column in columns:
        whole = table.delimiter and column.lower() == "input" and cells.embedded_json(table, column, "{")
        values[column] = whole or _column(table, column)
    if [column.lower() for column in columns] == ["input"]:
        alone = values[columns[0]]
        if all(isinstance(value, str | list | dict | None) for value in alone.values()):
            return {line: alone.get(line) for line in table.rows}
    return _merged(table, values, "input")


def _answers(table: Table, columns: list[str], choices: Choices, notes: list[str]) -> Values:
    values: dict[str, Values] = {}
    for column in columns:
        field = key_of(column, "expected")
        if not table.delimiter:
            values[column] = _column(table, column)
        elif field in choices.text or field in choices.labels:
            values[column] = cells.filled_cells(table, column)
        else:
            values[column] = cells.read_answers(table, column, field, choices.decimal, notes)
    return _merged(table, values, "expected")


def _column(table: Table, column: str) -> Values:
    return {line: row[column] for line, row in table.rows.items() if column in row}


def _merged(table: Table, columns: dict[str, Values], side: str) -> Values:
    """An object for each line. The column that is named after the side may hold such objects itself."""
    merged: Values = {line: {} for line in table.rows}
    for column, values in columns.items():
        whole = column.lower() == side and any(isinstance(value, dict) for value in values.values())
        for line, value in values.items():
            place = f"line {line}, {column}"
            if whole and not isinstance(value, dict):
                cause = f"expected an object, as in other cases, found {shown(value)}"
                raise refusal(table.file, place, cause, "Give every case the same form.")
            members = value if whole else {key_of(column, side): value}
            if twice := sorted(members.keys() & merged[line].keys()):
                raise refusal(table.file, place, f"another column also gives {side}.{twice[0]}", "Rename one.")
            merged[line] |= members
    return merged


def _with_nulls(cases: list[Case], table: Table, columns: list[str], notes: list[str]) -> list[Case]:
    blank: dict[str, None] = {}
    for column in columns:
        if lines := sorted(table.rows.keys() - cells.filled_cells(table, column).keys()):
            blank[key_of(column, "expected")] = None
            notes.append(f"Blanks in {shown(column)} are read as null ({len(lines):,}, the first on line {lines[0]}).")
    # The first term keeps the order of the keys, and the last their values.
    return [case._replace(expected=case.expected | blank | case.expected) for case in cases]


def _text(table: Table, line: int, columns: list[str]) -> str:
    value = table.rows[line].get(columns[0]) if columns else None
    if isinstance(value, dict | list):
        raise refusal(table.file, f"line {line}, {columns[0]}", f"expected text, found {shown(value)}", "Correct it.")
    return "" if value is None else value.strip() if isinstance(value, str) else jsontext.dumps(value)
