"""Why an output failed, as data that the terminal and the pages put into words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from generator.evidence.kit import Kit
from generator.evidence.output_schema import SchemaFault
from generator.evidence.rules import Case, Field
from generator.evidence.scoring import Unparsed, read_output


class WrongField(NamedTuple):
    field: Field
    answered: Any
    expected: Any


class Reasons(NamedTuple):
    unparsed: str | None = None
    schema_faults: Sequence[SchemaFault] = ()
    wrong_fields: Sequence[WrongField] = ()


def explain(kit: Kit, case: Case, output: str, failed_fields: Sequence[str]) -> Reasons:
    """`failed_fields` are those of the scorer's verdict: nothing is judged here."""
    try:
        value = read_output(kit, output)
    except Unparsed as unparsed:
        return Reasons(unparsed=unparsed.reason)
    if not failed_fields:
        return Reasons(schema_faults=kit.schema.faults(value))
    failed = [field for field in kit.fields if field.name in failed_fields]
    return Reasons(wrong_fields=[WrongField(field, field.pick(value), field.pick(case.expected)) for field in failed])
