"""Which column plays which role. Where the answer key could end up in the input, the author is asked."""

import re
import shlex
from collections.abc import Sequence

from generator.evidence.problems import Refused, listed, refusal, shown, suggestion
from generator.scaffold.choices import Choices
from generator.scaffold.tables import Table

Roles = dict[str, list[str]]

_SIDES = ("input", "expected")
_USUAL_NAMES = {
    "id": re.compile(r"(?i)(?:case[ _-]?|custom_)?id"),
    "class": re.compile(r"(?i)class"),
    "rationale": re.compile(r"(?i)rationale"),
    "example": re.compile(r"example"),
    "input": re.compile(r"(?i)input(?:\..+)?|question|text|message|prompt"),
    "expected": re.compile(r"(?i)expected(?:[._ -].+)?|answer|label|target"),
}
_PREFIX = {"input": re.compile(r"(?i)^input\.(?=.)"), "expected": re.compile(r"(?i)^expected[._ -](?=.)")}


def assign_roles(table: Table, choices: Choices, notes: list[str]) -> Roles:
    stated = _stated_roles(table, choices)
    taken = {column for role, columns in stated.items() if role != "id" for column in columns}
    roles = {
        role: stated.get(role) or [name for name in table.columns if name not in taken and usual.fullmatch(name)]
        for role, usual in _USUAL_NAMES.items()
    }
    for role, columns in roles.items():
        if role not in _SIDES and len(columns) > 1:
            cause = f"each of {listed(columns)} could be the {role}"
            raise refusal(table.file, "", cause, "Rename all but one, or leave them out with --ignore.")
    left = [name for name in table.columns if name not in taken and not any(name in known for known in roles.values())]
    lacking = [side for side in _SIDES if not roles[side]]
    if len(left) == len(lacking) == 1:
        roles[lacking[0]] = left
        notes.append(f"{shown(left[0])} is taken for the {lacking[0]} column, being the only one left.")
    elif lacking or (left and not (choices.input and choices.expected)):
        raise _unclear(table, roles, left, lacking)
    elif left:
        notes.append(f"Left out of the kit: {listed(left)}.")
    return roles


def key_of(column: str, side: str) -> str:
    """A column's key in a case's `input` or `expected`."""
    return "answer" if (side, column.lower()) == ("expected", "expected") else _PREFIX[side].sub("", column)


def _stated_roles(table: Table, choices: Choices) -> Roles:
    named = {"id": choices.id, "class": choices.class_name, "rationale": choices.rationale}
    options: dict[str, Sequence[str]] = {"input": choices.input, "expected": choices.expected, "ignore": choices.ignore}
    options |= {role: [column] for role, column in named.items() if column}
    for role, columns in options.items():
        for column in columns:
            if column not in table.columns:
                cause = f"there is no column {shown(column)}"
                raise refusal(table.file, f"--{role}", cause, suggestion(column, table.columns))
    for first, second in (_SIDES, ("input", "rationale"), ("input", "ignore"), ("expected", "ignore")):
        if both := [column for column in options[first] if column in options.get(second, ())]:
            raise refusal(table.file, "", f"{listed(both)} is in both --{first} and --{second}", "Choose one.")
    return {role: list(dict.fromkeys(columns)) for role, columns in options.items()}


def _unclear(table: Table, roles: Roles, left: list[str], lacking: list[str]) -> Refused:
    if lacking:
        cause = f"no column is known to be the {' or the '.join(lacking)} one among {listed(table.columns, 20)}"
    else:
        cause = f"nothing says whether {listed(left, 20)} is input, part of the answer key, or neither"
    so_far = " ".join(f"--{side} {shlex.join(roles[side]) or 'COLUMN'}" for side in _SIDES)
    remedy = f"Name every column that the model sees, and every one that it must answer, starting from: {so_far}"
    if table.delimiter and len(lacking) == len(_SIDES):
        remedy += " (the file's first row must be the columns' names)"
    return refusal(table.file, "", cause, remedy)
