"""A kit version, made from the bytes of its files."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from generator.evidence import formats, jsontext, limits, shapes
from generator.evidence.names import collisions, digest_of_files, sha256
from generator.evidence.output_schema import OutputSchema
from generator.evidence.problems import Problem, Problems, listed, refusal, shown, suggestion
from generator.evidence.prompts import Profile, read_profile
from generator.evidence.rules import ABSENT, Case, Field, Functions, field_key, make_field
from generator.evidence.yamltext import decode_prose, parse_yaml

Steps = tuple[str, ...]

REQUIRED_FILES = ("kit.yaml", "fixture.jsonl", "schema.json", "controls.json")
HASHED_FILES = {"fixture": "fixture.jsonl", "schema": "schema.json", "controls": "controls.json"}


@dataclass(frozen=True)
class Kit:
    name: str
    version: str
    files: Mapping[str, bytes]  # by path from the kit's folder; neither prose nor receipts
    settings: dict[str, Any]  # kit.yaml, with the defaults filled in
    schema: OutputSchema
    fields: list[Field]
    extract: dict[str, re.Pattern[str]]
    cases: dict[str, Case]
    controls: list[dict[str, Any]]
    profiles: dict[str, Profile]

    @property
    def ref(self) -> str:
        return f"{self.name}/{self.version}"

    @property
    def folder(self) -> str:
        return f"kits/{self.ref}"

    @cached_property
    def judged(self) -> list[Field]:
        return [field for field in self.fields if field.rule != "human_review"]

    @property
    def unjudged(self) -> list[str]:
        return [field.name for field in self.fields if field.rule == "human_review"]

    @cached_property
    def hashes(self) -> dict[str, str]:
        script = {name: self.files[name] for name in ("kit.yaml", "checks.py") if name in self.files}
        hashes = {key: sha256(self.files[name]) for key, name in HASHED_FILES.items()}
        return hashes | {"script": digest_of_files(script)}

    @cached_property
    def input_digests(self) -> dict[str, str]:
        return {case.id: sha256(jsontext.dump_line(case.input)) for case in self.cases.values()}


def make_kit(name: str, version: str, files: Mapping[str, bytes], functions: Functions) -> Kit:
    """`functions` are those of the kit's checks.py."""
    folder = f"kits/{name}/{version}"
    problems = Problems()
    for required in REQUIRED_FILES:
        if required not in files:
            problems.add(f"{folder}/{required}", "", "the file is missing", f"A kit needs {listed(REQUIRED_FILES)}.")
    problems.raise_any()

    fields, profiles = [], {}
    with problems.gathering():
        settings = _read_settings(files["kit.yaml"], version, f"{folder}/kit.yaml")
        extract = _compile_patterns(settings, f"{folder}/kit.yaml")
        for key, entry in settings["fields"].items():
            with problems.gathering():
                fields.append(make_field(key, entry, functions, folder))
    with problems.gathering():
        file = f"{folder}/schema.json"
        schema = OutputSchema(jsontext.parse_document(files["schema.json"], file), file)
    with problems.gathering():
        cases = _read_cases(files["fixture.jsonl"], f"{folder}/fixture.jsonl")
    with problems.gathering():
        controls = jsontext.parse_document(files["controls.json"], f"{folder}/controls.json")
        shapes.require(controls, formats.CONTROLS, f"{folder}/controls.json")
    problems.raise_any()

    for path in sorted(files):
        if match := re.fullmatch(r"prompts/([^/]+)\.yaml", path):
            with problems.gathering():
                profiles[match[1]] = read_profile(match[1], files, folder, cases.values())
    kit = Kit(name, version, files, settings, schema, fields, extract, cases, controls, profiles)
    problems.extend(_ruled_twice(fields, f"{folder}/kit.yaml"))
    problems.extend(schema.uncovered(fields, f"{folder}/kit.yaml"))
    problems.raise_any()
    for fault in _faults_in_key(kit):
        problems.add(*fault)
    problems.raise_any()
    return kit


def _read_settings(data: bytes, version: str, file: str) -> dict[str, Any]:
    document = parse_yaml(decode_prose(data, file), file)
    shapes.require(document, formats.KIT, file)
    settings: dict[str, Any] = {"sampling": "authored", "output": "json", "unfinished": "score"} | document
    problems = Problems()
    for key, needed, when in (
        ("population", settings["sampling"] == "random", "`sampling: random`"),
        ("extract", settings["output"] == "text", "`output: text`"),
        ("revision", version != "v1", "a version after v1"),
    ):
        if needed and key not in settings:
            example = " like `revision: {of: v1, reason: ...}`" if key == "revision" else ""
            problems.add(file, key, f"{when} needs `{key}`", f"Add it{example}.")
        elif key in settings and not needed:
            problems.add(file, key, f"`{key}` applies only to {when}", "Remove it, or change the kit to match.")
    if "revision" in settings and int(settings["revision"]["of"][1:]) >= int(version[1:]):
        problems.add(file, "revision.of", f"{version} can only revise an earlier version", "Name that version.")
    if all(
        "human_review" in (entry, isinstance(entry, dict) and entry["rule"]) for entry in settings["fields"].values()
    ):
        problems.add(file, "fields", "the kit judges no field", "Give at least one field a rule besides human_review.")
    problems.raise_any()
    return settings


def _compile_patterns(settings: dict[str, Any], file: str) -> dict[str, re.Pattern[str]]:
    patterns = {}
    for name, source in settings.get("extract", {}).items():
        place = f"extract.{name}"
        try:
            patterns[name] = re.compile(source)
        except (re.error, OverflowError, RecursionError) as error:
            raise refusal(file, place, f"not a valid pattern: {error}", "Use Python's `re` syntax.") from None
        if not patterns[name].groups:
            raise refusal(file, place, "the pattern has no group", "Put the part to keep in parentheses.")
        if name not in settings["fields"] and f"/{name}" not in settings["fields"]:
            raise refusal(file, place, f"{shown(name)} has no rule", suggestion(name, settings["fields"]))
    return patterns


def _read_cases(data: bytes, file: str) -> dict[str, Case]:
    if data.count(b"\n") > limits.CASES:
        raise refusal(file, "", f"the fixture exceeds the limit of {limits.CASES:,} lines", "Split the kit.")
    problems = Problems()
    cases = []
    for line, row in problems.gathered(jsontext.parse_lines(io.BytesIO(data), file)):
        if shapes.fits(row, formats.CASE):
            answer = (row["expected"], row["rationale"], row.get("example"))
            cases.append(Case(row["id"], row["class"], row["input"], *answer, line))
        else:
            with problems.gathering():
                shapes.require(row, formats.CASE, file, f"line {line}")
    problems.extend(collisions(((case.id, f"line {case.line}") for case in cases), "case ID", file))
    problems.raise_any()
    if not cases:
        raise refusal(file, "", "the fixture has no case", "Write one case on each line.")
    return {case.id: case for case in cases}


def _ruled_twice(fields: list[Field], file: str) -> Iterator[Problem]:
    names: dict[Steps, str] = {}
    for field in fields:
        if (first := names.setdefault(field.path, field.name)) != field.name:
            yield Problem(file, f"fields.{field.name}", f"this is the same field as {shown(first)}", "Keep one rule.")


def _faults_in_key(kit: Kit) -> Iterator[Problem]:
    file = f"{kit.folder}/fixture.jsonl"
    ruled = {field.path for field in kit.fields}
    partly_ruled = {path[:depth] for path in ruled for depth in range(1, len(path))}
    demanding = [field for field in kit.fields if field.rule in ("one_of", "set", "number", "quote_from")]
    for case in kit.cases.values():
        for key in _unruled(case.expected, (), ruled, partly_ruled):
            remedy = "Give it a rule, or take it out. " + suggestion(key, [field.name for field in kit.fields])
            yield Problem(file, f"line {case.line}, expected", f"no rule in kit.yaml judges {shown(key)}", remedy)
        for field in demanding:
            if fault := field.fault_in_key(case):
                yield Problem(file, f"line {case.line}, expected.{field.name}", fault, "Correct the expected answer.")
    for field in kit.fields:
        # A mistyped pointer finds nothing on either side, and would pass every answer.
        if field.rule == "equals" and all(field.pick(case.expected) is ABSENT for case in kit.cases.values()):
            cause = f"no case has an expected answer for {shown(field.name)}"
            yield Problem(f"{kit.folder}/kit.yaml", f"fields.{field.name}", cause, "Correct the name, or the cases.")


def _unruled(value: Any, at: Steps, ruled: set[Steps], partly_ruled: set[Steps]) -> Iterator[str]:
    """The parts of an expected answer that no rule looks at."""
    for step in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        path = (*at, str(step))
        if path in ruled:
            continue
        if path in partly_ruled:
            yield from _unruled(value[step], path, ruled, partly_ruled)
        else:
            yield field_key(path)
