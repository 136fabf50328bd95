"""The roles that the columns of a table can have. A column with no role never reaches the project.

The roles in a kit's last table are saved beside its versions, so that the next table needs no options.
Like any dotfile, that file is never published.
"""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Literal

import yaml
from msgspec import field
from msgspec.structs import replace

from generator.evidence import jsontext
from generator.evidence.records.values import Record
from generator.evidence.yamltext import read_yaml
from generator.project import disk
from generator.project.layout import Project

Side = Literal["input", "expected"]

_PREFIX = {"input": re.compile(r"(?i)^input\.(?=.)"), "expected": re.compile(r"(?i)^expected[._ -](?=.)")}

_HEADING = "# The columns that `add` last read for this kit. It looks for the same ones in the next table.\n"


class Columns(Record):
    """The columns that fill each role, by name or dotted path. A role is named after the option that sets it."""

    input: Sequence[str] = ()
    expected: Sequence[str] = ()
    reply: Sequence[str] = ()  # the first of these that a row has
    models: Sequence[str] = ()  # in place of `reply`: each holds the replies of a model, and is named after it
    verdicts: Sequence[str] = ()  # one for each of `models`
    id: str | None = None
    class_name: str | None = field(default=None, name="class")
    repetition: str | None = None
    model_from: str | None = None
    verdict: Sequence[str] = ()
    reason: Sequence[str] = ()  # one for each of `verdict` or `verdicts`, from the first on
    context: str | None = None
    transcript: str | None = None
    latency: str | None = None
    cost: str | None = None
    rationale: str | None = None
    example: str | None = None
    rows: str | None = None  # where a JSON document holds the rows
    joins_by_id: bool = False  # if not, `id` only labels the cases, and rows are joined by their input
    latency_unit: str | None = None
    currency: str | None = None
    repeats: bool = False  # rows that ask a question again are its repetitions, however irregular they are

    def by_role(self) -> dict[str, Sequence[str]]:
        """Return a dict from role to its columns, leaving out roles that have none."""
        values = {role: getattr(self, role) for role in ROLES}
        return {role: [value] if isinstance(value, str) else value for role, value in values.items() if value}

    def by_model(self) -> dict[str, "Columns"]:
        """For a table with a reply column per model, return a dict from model name to that model's columns.

        A model is named after its reply column, less any ending like `.text` that all those columns share.
        """
        ends = {column.rpartition(".")[2] for column in self.models}
        end = f".{ends.pop()}" if len(ends) == 1 < len(self.models) else ""
        end = end if end[1:].isidentifier() else ""  # not the end of a version, like gpt-4.1
        return {
            column.removesuffix(end): replace(
                self, reply=[column], verdict=[verdict] if verdict else [], reason=[reason] if reason else []
            )
            for column, verdict, reason in zip_longest(self.models, self.verdicts, self.reason)
            if column
        }

    def as_options(self) -> list[str]:
        """The words of a command line that choose these columns."""
        words = []
        for role, names in self.by_role().items():
            if role == "example" or (role == "id" and not self.joins_by_id):  # --id would join the rows by it
                continue
            if any(name.startswith("-") for name in names):
                words += [f"{option_of(role)}={name}" for name in names]
            else:
                words += [option_of(role), *names]
            if unit := {"latency": self.latency_unit, "cost": self.currency}.get(role):
                words += ["--latency-unit" if role == "latency" else "--currency", unit]
        return words

    def left_out(self, present: Sequence[str]) -> list[str]:
        """Return the columns in `present` that have no role, and so are not imported."""
        taken = {column for names in self.by_role().values() for column in names}
        holders = {column.partition(".")[0] for column in taken.difference(present)}
        return [column for column in present if column not in taken and column not in holders]


ROLES = Columns.__struct_fields__[: Columns.__struct_fields__.index("rows")]  # the rest say how to read the columns


def option_of(role: str) -> str:
    return "--" + role.removesuffix("_name").replace("_", "-")


def key_of(column: str, side: Side) -> str:
    """Return the name under which a case's `input` or `expected` stores a column: `city` for `expected_city`."""
    if side == "expected" and column.lower() in ("expected", "__expected"):
        return "answer"
    return _PREFIX[side].sub("", column)


def remembered_columns(project: Project, kit_name: str) -> Columns | None:
    path = _saved_path(kit_name)
    if not (project.root / path).exists():
        return None
    return read_yaml(Columns, project.read(path), path)


def remember_columns(project: Project, kit_name: str, columns: Columns) -> None:
    stated = {role: value for role, value in jsontext.plain(columns).items() if value}
    text = yaml.safe_dump(stated, allow_unicode=True, sort_keys=False, default_flow_style=None)
    disk.replace(project.root / _saved_path(kit_name), jsontext.encode(_HEADING + text))


def _saved_path(kit_name: str) -> str:
    return f"kits/{kit_name}/.columns.yaml"
