"""From a file of cases to a kit that passes its self-test, all in memory."""

import re
from pathlib import Path
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.kit import Kit
from generator.evidence.problems import Problem, Refused
from generator.evidence.rules import Case
from generator.project.kits import tested_kit
from generator.scaffold import documents, plain_text
from generator.scaffold.cases import make_cases
from generator.scaffold.choices import Choices
from generator.scaffold.columns import Roles, assign_roles
from generator.scaffold.controls import make_controls
from generator.scaffold.inference import Inferred, infer_fields, output_schema
from generator.scaffold.tables import read_table


class Draft(NamedTuple):
    kit: Kit
    files: dict[str, bytes]  # by path from the kit's folder
    roles: Roles
    fields: list[Inferred]
    notes: list[str]  # what the author should look over


def draft_kit(ref: str, source: Path, choices: Choices) -> Draft:
    notes: list[str] = []
    table = read_table(source)
    roles = assign_roles(table, choices, notes)
    cases = make_cases(table, roles, choices, notes)
    fields = infer_fields(cases, choices, table.file, notes)
    as_text = choices.output == "text"
    if as_text:
        fields, cases = plain_text.for_text(fields, cases, table.file)
    schema = output_schema(fields, len(cases))
    reply_form = documents.text_reply_form(fields) if as_text else documents.json_reply_form(schema)
    definition = {
        "kit.yaml": jsontext.encode(documents.kit_yaml(ref, fields, choices.output)),
        "fixture.jsonl": b"".join(map(_fixture_line, cases)),
        "schema.json": jsontext.dump_document(schema),
        "controls.json": jsontext.dump_document(make_controls(fields, cases, choices.output)),
        documents.PROMPT: jsontext.encode(documents.prompt_yaml(ref, choices.task, reply_form, cases, table.file)),
    }
    try:
        kit = tested_kit(ref, definition)
    except Refused as refused:
        raise Refused(_in_source(problem, cases, table.file) for problem in refused.problems) from None
    prose = {"README.md": documents.readme(ref, choices.task, fields, choices.output), "LIMITS.md": documents.LIMITS}
    return Draft(kit, definition | {name: jsontext.encode(text) for name, text in prose.items()}, roles, fields, notes)


def _fixture_line(case: Case) -> bytes:
    row = {"id": case.id, "class": case.class_name, "input": case.input, "expected": case.expected}
    row |= {"rationale": case.rationale} | ({} if case.example is None else {"example": case.example})
    return jsontext.encode(jsontext.dumps(row)) + b"\n"


def _in_source(problem: Problem, cases: list[Case], file: str) -> Problem:
    """The kit's files were never written, so a problem must point into the author's own."""
    line = problem.file.endswith("/fixture.jsonl") and re.match("line ([0-9]+)", problem.place)
    return problem._replace(file=file, place=f"line {cases[int(line[1]) - 1].line}" if line else "")
