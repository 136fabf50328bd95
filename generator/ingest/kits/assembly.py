"""From a blueprint to a kit that passes its self-test, all in memory."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import astuple, replace

from generator.evidence import jsontext
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.kits.selftest import self_test
from generator.evidence.problems import Refused
from generator.evidence.records.kits import CaseRow
from generator.ingest.kits import documents
from generator.ingest.kits.blueprints import Blueprint
from generator.ingest.kits.controls import make_controls
from generator.project.kits import untested_kit
from generator.providers.output_files import read_output_file


class Parts(NamedTuple):
    """What a kit is assembled from."""

    ref: str
    blueprint: Blueprint
    more_files: Mapping[str, bytes]  # by path from the kit's folder; a kit.yaml here is kept as it is
    cases_file: str  # the author's own files, which a refusal must name, since the kit's were never written
    rules_file: str = ""


def trial_kit(parts: Parts) -> Kit:
    """A kit that can score replies, but has no controls yet."""
    return _load(parts, map(_fixture_line, parts.blueprint.cases))


def finished_kit(parts: Parts) -> Kit:
    """A kit with its controls, which has passed its self-test.

    Errors point to the author's own files and lines, since the kit's files are not on disk yet.
    """
    lines = {case.line: _fixture_line(case) for case in parts.blueprint.cases}
    try:
        return _with_controls(_load(parts, lines.values()))
    except Refused as refused:
        problems = refused.problems
    # Try again with each case on the line that it has in the author's file, so that the line numbers are theirs.
    try:
        _with_controls(_load(parts, (lines.get(number, b"\n") for number in range(1, max(lines) + 1))))
    except Refused as refused:
        problems = refused.problems
    sources = {f"kits/{parts.ref}/kit.yaml": parts.rules_file}
    raise Refused(problem._replace(file=sources.get(problem.file) or parts.cases_file) for problem in problems)


def _with_controls(kit: Kit) -> Kit:
    controls = make_controls(kit)
    files = {**kit.files, "controls.json": jsontext.dump_document(jsontext.plain(controls))}
    kit = replace(kit, files=files, controls=controls)
    self_test(kit, read_output_file)
    return kit


def _load(parts: Parts, fixture_lines: Iterable[bytes]) -> Kit:
    files = {
        "kit.yaml": jsontext.encode(documents.kit_yaml(parts.ref, parts.blueprint.settings)),
        "fixture.jsonl": b"".join(fixture_lines),
        "schema.json": jsontext.dump_document(parts.blueprint.schema),
        "controls.json": b"[]",
    }
    return untested_kit(parts.ref, files | dict(parts.more_files))


def _fixture_line(case: Case) -> bytes:
    """A case as a line of JSON. `jsontext.plain` is avoided, since it turns a very exact number into text."""
    row = CaseRow(case.id, case.class_name, case.input, case.expected, case.rationale, case.example)
    keys = zip(CaseRow.__struct_encode_fields__, astuple(row), strict=True)
    return jsontext.encode(jsontext.dumps({key: value for key, value in keys if value is not None})) + b"\n"
