"""Which column plays which role. Where the answer key could end up in the input, the author is asked."""

import re
import shlex
from collections.abc import Sequence
from typing import Literal, NamedTuple

from generator.evidence.problems import Refused, listed, refusal, shown, suggestion
from generator.ingest.kits.case_table import CaseTable
from generator.ingest.kits.choices import Choices

Side = Literal["input", "expected"]

_SIDES: tuple[Side, Side] = ("input", "expected")
USUAL_NAMES = {
    "id": re.compile(r"(?i)(?:case[ _-]?|custom_)?id"),
    "class": re.compile(r"(?i)class"),
    "rationale": re.compile(r"(?i)rationale"),
    "example": re.compile(r"example"),
    "input": re.compile(r"(?i)input(?:\..+)?|question|text|message|prompt"),
    "expected": re.compile(r"(?i)expected(?:[._ -].+)?|__expected[0-9]*|answer|label|target"),
}
_PREFIX = {"input": re.compile(r"(?i)^input\.(?=.)"), "expected": re.compile(r"(?i)^expected[._ -](?=.)")}


class Roles(NamedTuple):
    """The columns that a case is made from."""

    input: list[str]
    expected: list[str]
    id: str | None = None
    class_name: str | None = None
    rationale: str | None = None
    example: str | None = None
    may_hold_assertions: bool = True  # in `expected`; given rules can say that it does not


def assign_roles(table: CaseTable, choices: Choices, notes: list[str]) -> Roles:
    stated = _stated_columns(table, choices)
    taken = {column for role, columns in stated.items() if role != "id" for column in columns}
    free = [name for name in table.columns if name not in taken]
    found = {role: stated.get(role) or list(filter(usual.fullmatch, free)) for role, usual in USUAL_NAMES.items()}
    for role, columns in found.items():
        if role not in _SIDES and len(columns) > 1:
            cause = f"each of {listed(columns)} could be the {role}"
            raise refusal(table.file, "", cause, "Rename all but one, or leave them out with --ignore.", "ambiguous")
    left = [name for name in free if not any(name in columns for columns in found.values())]
    lacking = [side for side in _SIDES if not found[side]]
    if len(left) == len(lacking) == 1:
        found[lacking[0]] = left
        notes.append(f"{shown(left[0])} is taken for the {lacking[0]} column, being the only one left.")
    elif lacking or (left and not (choices.input and choices.expected)):
        raise _unclear(table, found, left, lacking)
    elif left:
        notes.append(f"Left out of the kit: {listed(left)}.")
    first = {role: columns[0] for role, columns in found.items() if columns}
    return Roles(
        found["input"],
        found["expected"],
        first.get("id"),
        first.get("class"),
        first.get("rationale"),
        first.get("example"),
    )


def key_of(column: str, side: Side) -> str:
    """A column's key in a case's `input` or `expected`."""
    if side == "expected" and column.lower() in ("expected", "__expected"):
        return "answer"
    return _PREFIX[side].sub("", column)


def _stated_columns(table: CaseTable, choices: Choices) -> dict[str, list[str]]:
    """By the name of the option that states them."""
    single = {"id": choices.id, "class": choices.class_name, "rationale": choices.rationale}
    options: dict[str, Sequence[str]] = {"input": choices.input, "expected": choices.expected, "ignore": choices.ignore}
    options |= {role: [column] for role, column in single.items() if column}
    for role, columns in options.items():
        for column in columns:
            if column not in table.columns:
                cause = f"there is no column {shown(column)}"
                raise refusal(table.file, f"--{role}", cause, suggestion(column, table.columns), "missing")
    for first, second in (_SIDES, ("input", "rationale"), ("input", "ignore"), ("expected", "ignore")):
        if both := [column for column in options[first] if column in options.get(second, ())]:
            cause = f"{listed(both)} is in both --{first} and --{second}"
            raise refusal(table.file, "", cause, "Choose one.", "ambiguous")
    return {role: list(dict.fromkeys(columns)) for role, columns in options.items()}


def _unclear(table: CaseTable, found: dict[str, list[str]], left: list[str], lacking: list[Side]) -> Refused:
    if lacking:
        cause = f"no column is known to be the {' or the '.join(lacking)} one among {listed(table.columns, 20)}"
    else:
        cause = f"nothing says whether {listed(left, 20)} is input, part of the answer key, or neither"
    so_far = " ".join(f"--{side} {shlex.join(found[side]) or 'COLUMN'}" for side in _SIDES)
    remedy = f"Name every column that the model sees, and every one that it must answer, starting from: {so_far}"
    if table.is_sheet and len(lacking) == len(_SIDES):
        remedy += " (the file's first row must be the columns' names)"
    return refusal(table.file, "", cause, remedy, "ambiguous")
