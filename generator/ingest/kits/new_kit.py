"""From a file of cases to the files of a kit that `run` can send."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from generator.evidence import jsontext, limits
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.problems import refusal, shown
from generator.ingest.columns.guesser import Contents, columns_of_cases
from generator.ingest.columns.names import known_as
from generator.ingest.columns.roles import Columns
from generator.ingest.kits import blueprints, documents, readme
from generator.ingest.kits.assembly import Parts, finished_kit
from generator.ingest.kits.cases import make_cases
from generator.ingest.kits.cells import CaseTable, Choices, decimal_mark, spelled
from generator.ingest.kits.fields import InferredField, cautions, for_free_replies, infer_fields, is_scalar
from generator.ingest.tables.table import open_table, pick, rows_of


class CasesFile(NamedTuple):
    """A file of cases, and what the options of `new` say about its columns."""

    path: Path
    named: Columns = Columns()
    ignored: Sequence[str] = ()
    command: Sequence[str] = ()  # the words that were typed, to which a suggested command adds options


class Draft(NamedTuple):
    """A new kit and its files, before they are written."""

    kit: Kit
    files: dict[str, bytes]  # by path from the kit's folder
    columns: Columns
    left_out: list[str]  # the columns from which nothing was taken
    fields: list[InferredField]
    notes: list[str]  # what the author should look over

    @property
    def input_keys(self) -> list[str]:
        inputs = (case.input for case in self.kit.ordered_cases if isinstance(case.input, dict))
        return list(dict.fromkeys(key for found in inputs for key in found))


def draft_kit(ref: str, source: CasesFile, choices: Choices) -> Draft:
    notes: list[str] = []
    table, roles, left_out = _read_cases(source, needs_key=not choices.rubric)
    cases = make_cases(table, roles, choices, notes, may_hold_assertions=not choices.rubric)
    if not roles.id:
        notes.append("The cases have no IDs, so they are case-1, case-2 and so on. Outputs must use those.")
    fields: list[InferredField] = []
    if choices.rubric:
        blueprint = blueprints.for_rubric(choices.rubric, cases)
    else:
        blueprint, fields = _inferred(table, roles, cases, choices, notes)
    prompt = documents.prompt_yaml(ref, choices.task, blueprint, fields, table.file)
    kit = finished_kit(Parts(ref, blueprint, {documents.PROMPT: jsontext.encode(prompt)}, table.file))
    prose = {"README.md": readme.for_cases(ref, choices, blueprint.settings), "LIMITS.md": readme.UNWRITTEN_LIMITS}
    files = {**kit.files, **{name: jsontext.encode(text) for name, text in prose.items()}}
    return Draft(kit, files, roles, left_out, fields, notes)


def _inferred(
    table: CaseTable, roles: Columns, cases: list[Case], choices: Choices, notes: list[str]
) -> tuple[blueprints.Blueprint, list[InferredField]]:
    fields = infer_fields(cases, choices, table.file)
    if [field.traits.key_lists_checks for field in fields] == [True]:
        settings = blueprints.text_settings(fields)
    elif choices.output == "tool_calls":
        settings = blueprints.tool_call_settings(cases, table.file)
    elif choices.output == "text":
        choices = choices._replace(decimal=decimal_mark(table, roles.expected, choices.decimal))
        _refuse_structured_keys(cases, table.file)
        fields, cases = for_free_replies(fields, cases, choices, table.file)
        settings = blueprints.text_settings(fields)
    else:
        settings = blueprints.json_settings(fields)
    notes += [caution for field in fields for caution in cautions(field, cases)]
    settings.sampling = "authored"
    return blueprints.for_our_prompt(settings, fields, cases), fields


def _refuse_structured_keys(cases: list[Case], file: str) -> None:
    """Refuse an expected answer that is not one line of text or a number, since the prompt allows a line each."""
    for case in cases:
        for name, key in case.expected.items():
            if not is_scalar(key) or "\n" in spelled(key).strip():
                cause = f"a plain-text answer is one line of text or a number, found {shown(key)}"
                raise refusal(
                    file, f"line {case.line}, {name}", cause, "Change it, or have the replies be JSON.", "shape"
                )


def _read_cases(source: CasesFile, *, needs_key: bool) -> tuple[CaseTable, Columns, list[str]]:
    """Read a file of cases. Return the cells that are used, each column's role, and the names of the unused columns."""
    with open_table(source.path, limits.FIXTURE_BYTES) as table:
        rows = rows_of(table, lambda column: column in source.named.input or known_as("input", [column]))
    if not rows:
        remedy = "Write a case on each line; CSV starts with the columns' names."
        raise refusal(table.file, "", "there is no case", remedy, "missing")
    contents = Contents(table.file, table.header, rows)
    columns = columns_of_cases(contents, source.named, source.ignored, source.command, needs_key=needs_key)
    taken = [column for names in columns.by_role().values() for column in names]
    absent = object()
    cells = {
        row.number: {column: cell for column in taken if (cell := pick(row.cells, column, absent)) is not absent}
        for row in rows
    }
    places = {row.number: row.place for row in rows}
    cases = CaseTable(table.file, cells, places, table.all_text, table.delimiter)
    return cases, columns, columns.left_out(contents.columns)
