"""From a file of cases to the files of a kit that `run` can send."""

from pathlib import Path
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.kits.kit import Kit
from generator.ingest.columns.case_roles import USUAL_NAMES, Roles, assign_roles
from generator.ingest.kits import blueprints, documents, plain_text
from generator.ingest.kits.assembly import Parts, finished_kit
from generator.ingest.kits.case_table import read_cases
from generator.ingest.kits.cases import make_cases
from generator.ingest.kits.cells import decimal_mark
from generator.ingest.kits.choices import Choices
from generator.ingest.kits.field_rules import InferredField, cautions, infer_fields


class Draft(NamedTuple):
    kit: Kit
    files: dict[str, bytes]  # by path from the kit's folder
    roles: Roles
    fields: list[InferredField]
    notes: list[str]  # what the author should look over

    @property
    def input_keys(self) -> list[str]:
        inputs = (case.input for case in self.kit.ordered_cases if isinstance(case.input, dict))
        return list(dict.fromkeys(key for found in inputs for key in found))


def draft_kit(ref: str, source: Path, choices: Choices) -> Draft:
    notes: list[str] = []
    table = read_cases(source, lambda column: column in choices.input or USUAL_NAMES["input"].fullmatch(column))
    roles = assign_roles(table, choices, notes)
    cases = make_cases(table, roles, choices, notes)
    if not roles.id:
        notes.append("The cases have no IDs, so they are case-1, case-2 and so on. Outputs must use those.")
    fields = infer_fields(cases, choices, table.file)
    if [field.rule.rule for field in fields] == ["assertions"]:
        settings = blueprints.text_settings(fields)
    elif choices.output == "tool_calls":
        settings = blueprints.tool_call_settings(cases, table.file)
    elif choices.output == "text":
        fields, cases = plain_text.for_text(
            fields, cases, decimal_mark(table, roles.expected, choices.decimal), table.file
        )
        settings = blueprints.text_settings(fields)
    else:
        settings = blueprints.json_settings(fields)
    notes += [caution for field in fields for caution in cautions(field, cases)]

    blueprint = blueprints.for_our_prompt(settings, fields, cases)
    prompt = documents.prompt_yaml(ref, choices.task, blueprint, fields, table.file)
    kit = finished_kit(Parts(ref, blueprint, {documents.PROMPT: jsontext.encode(prompt)}, table.file))
    prose = {"README.md": documents.readme(ref, choices.task, settings), "LIMITS.md": documents.LIMITS}
    return Draft(
        kit, {**kit.files, **{name: jsontext.encode(text) for name, text in prose.items()}}, roles, fields, notes
    )
