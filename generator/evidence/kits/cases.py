"""Reading a kit's cases from its fixture.jsonl."""

import io
from typing import NamedTuple

from generator.evidence import jsontext, limits
from generator.evidence.formats import Conventions
from generator.evidence.names import collisions
from generator.evidence.problems import Problems, Refused, refusal
from generator.evidence.records.decoder import read_as
from generator.evidence.records.kits import CaseRow
from generator.evidence.records.values import Json
from generator.evidence.scoring.equality import KeysCollide, in_nfc, is_plain_ascii


class Case(NamedTuple):
    id: str
    class_name: str
    input: Json
    expected: dict[str, Json]  # in NFC, if the kit compares texts so
    rationale: str
    example: str | None
    line: int

    @property
    def right_output(self) -> str:
        return jsontext.dumps(self.expected) if self.example is None else self.example


def read_cases(data: bytes, file: str, conventions: Conventions) -> dict[str, Case]:
    if data.count(b"\n") > limits.CASES:
        cause = f"the fixture exceeds the limit of {limits.CASES:,} lines"
        raise refusal(file, "", cause, "Split the kit.", "limit")
    normalises = conventions.normalises and not is_plain_ascii(data)
    problems = Problems()
    cases = []
    for line, document in problems.gathered(jsontext.parse_lines(io.BytesIO(data), file)):
        try:
            row = read_as(CaseRow, document, file, f"line {line}")
            expected = in_nfc(row.expected) if normalises else row.expected
        except Refused as refused:
            problems.extend(refused.problems)
        except KeysCollide as error:
            problems.add(file, f"line {line}, expected", str(error), "Keep one.", "duplicate")
        else:
            cases.append(Case(row.id, row.class_name, row.input, expected, row.rationale, row.example, line))
    problems.extend(collisions(((case.id, f"line {case.line}") for case in cases), "case ID", file))
    problems.raise_any()
    if not cases:
        raise refusal(file, "", "the fixture has no case", "Write one case on each line.")
    return {case.id: case for case in cases}
