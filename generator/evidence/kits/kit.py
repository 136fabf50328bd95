"""A kit version, made from the bytes of its files."""

import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from types import ModuleType

from msgspec import Struct
from msgspec.structs import asdict

from generator.evidence import jsontext
from generator.evidence.formats import FORMAT_2, Conventions, conventions_of
from generator.evidence.kits.cases import Case, read_cases
from generator.evidence.kits.schema import OutputSchema, SchemaFault
from generator.evidence.kits.settings import compile_patterns, read_controls, read_settings
from generator.evidence.names import digest_of_files, listing, sha256
from generator.evidence.pointers import ABSENT, Steps, field_key
from generator.evidence.problems import Problem, Problems, listed, refusal, shown, suggestion
from generator.evidence.records.kits import Control, KitSettings
from generator.evidence.records.receipts import KitHashes
from generator.evidence.records.values import Json
from generator.evidence.scoring.parser import Parser, Pattern
from generator.evidence.scoring.rules import Field, Functions, make_field

REQUIRED_FILES = ("kit.yaml", "fixture.jsonl", "schema.json", "controls.json")
HASHED_FILES = {"fixture": "fixture.jsonl", "schema": "schema.json", "controls": "controls.json"}


class Kit(Struct, frozen=True, dict=True):
    name: str
    version: str
    files: Mapping[str, bytes]  # by path from the kit's folder; neither prose nor receipts
    settings: KitSettings
    conventions: Conventions
    schema: OutputSchema
    fields: list[Field]
    extract: dict[str, list[Pattern]]
    cases: dict[str, Case]
    controls: list[Control]

    @property
    def ref(self) -> str:
        return f"{self.name}/{self.version}"

    @property
    def folder(self) -> str:
        return f"kits/{self.ref}"

    @cached_property
    def ordered_cases(self) -> list[Case]:
        return list(self.cases.values())

    @cached_property
    def cases_with_example(self) -> int:
        return sum(case.example is not None for case in self.ordered_cases)

    @cached_property
    def fields_by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    @cached_property
    def judged(self) -> list[Field]:
        return [field for field in self.fields if field.is_judged()]

    @cached_property
    def deciding(self) -> frozenset[str]:
        """The names of the fields that decide if a reply passes: those that can fail, or else all judged fields."""
        return frozenset(
            [field.name for field in self.judged if field.can_fail] or [field.name for field in self.judged]
        )

    @property
    def unjudged(self) -> list[str]:
        return [field.name for field in self.fields if not field.is_judged()]

    @cached_property
    def keyed_fields(self) -> list[Field]:
        """The fields whose expected value gives a right answer, and not just a way to check one."""
        return [field for field in self.fields if field.key_shows_answer]

    @cached_property
    def graded_fields(self) -> list[Field]:
        return [field for field in self.fields if field.is_graded]

    @cached_property
    def is_all_graded(self) -> bool:
        """Whether every judged field is decided by a grader. If so, replies are not parsed."""
        return len(self.graded_fields) == len(self.judged)

    @cached_property
    def set_fields(self) -> list[Field]:
        return [field for field in self.fields if field.counts_members]

    @cached_property
    def assertion_fields(self) -> list[Field]:
        return [field for field in self.fields if field.key_lists_checks]

    @cached_property
    def enumerated_fields(self) -> list[Field]:
        """The fields that code judges, with no grader, and whose allowed values the schema lists."""
        return [field for field in self.fields if field.is_recomputed and field.labels]

    @cached_property
    def label_fields(self) -> list[Field]:
        """The fields whose expected answer is one of the values that the schema lists, as in a classification task."""
        return [field for field in self.enumerated_fields if field.key_is_label]

    @cached_property
    def expected_labels(self) -> dict[str, dict[str, str]]:
        """The expected answers as JSON, by the name of each enumerated field and then by case ID."""
        return {
            field.name: {case.id: answer_as_json(field.pick(case.expected)) for case in self.ordered_cases}
            for field in self.enumerated_fields
        }

    @cached_property
    def parser(self) -> Parser:
        patterns, as_label = self.extract, {}
        if self.settings.output == "text" and not patterns:
            whole = [field for field in self.judged if field.is_recomputed or self.schema.describes(field.path)]
            patterns = {field.path[0]: [] for field in whole}
        if self.settings.output == "text" and self.conventions.matches_labels:
            as_label = {field.path[0]: _label_reader(field) for field in self.enumerated_fields}
        takes_list = self.settings.format > 1 and len(self.fields) == 1 and self.schema.takes_object_or_list
        list_key = self.fields[0].path[0] if takes_list else None
        file = f"{self.folder}/kit.yaml"
        marked = frozenset(field.path[0] for field in self.fields if field.reads_reply)
        output, unwrap = self.settings.output, self.settings.unwrap
        return Parser(output, unwrap, patterns, as_label, self.conventions, list_key, file, marked)

    def schema_faults(self, value: Json) -> list[SchemaFault]:
        """Where a value breaks the schema, ignoring fields whose rule reads the whole reply."""
        faults = self.schema.faults(value)
        return [fault for fault in faults if self.parser.marked_keys.isdisjoint(fault.path[:1])]

    @cached_property
    def hashes(self) -> KitHashes:
        return hashes_of(self.files)

    @property
    def digest(self) -> str:
        """One digest of the kit's four file hashes. The runner writes it into a run's manifest to identify the kit."""
        return digest_of(self.hashes)

    @cached_property
    def input_digests(self) -> dict[str, str]:
        return {case.id: sha256(jsontext.dump_line(case.input)) for case in self.cases.values()}


def answer_as_json(value: Json) -> str:
    """Return an answer as JSON with sorted keys, for comparing and showing it. An absent answer gives ""."""
    return "" if value is ABSENT else jsontext.dumps(value, sort_keys=True)


def hashes_of(files: Mapping[str, bytes]) -> KitHashes:
    script = {name: files[name] for name in ("kit.yaml", "checks.py") if name in files}
    return KitHashes(**{key: sha256(files[name]) for key, name in HASHED_FILES.items()}, script=digest_of_files(script))


def digest_of(hashes: KitHashes) -> str:
    return sha256(listing(asdict(hashes)))


def make_kit(ref: str, files: Mapping[str, bytes]) -> Kit:
    """Read the files of kit `ref`, such as name/v1. This runs any checks.py, and does not run the self-test."""
    name, version = ref.split("/")
    folder = f"kits/{ref}"
    functions = run_code(files["checks.py"], f"{folder}/checks.py") if "checks.py" in files else {}
    problems = Problems()
    for required in REQUIRED_FILES:
        if required not in files:
            remedy = f"A kit needs {listed(REQUIRED_FILES)}."
            problems.add(f"{folder}/{required}", "", "the file is missing", remedy, "missing")
    problems.raise_any()

    fields = []
    conventions = FORMAT_2  # by which to check the other files, if kit.yaml cannot be read
    with problems.gathering():
        settings = read_settings(files["kit.yaml"], version, f"{folder}/kit.yaml")
        conventions = conventions_of(settings)
        extract = compile_patterns(settings, conventions, f"{folder}/kit.yaml")
        for key, entry in settings.rules.items():
            with problems.gathering():
                fields.append(make_field(key, entry, functions, folder, conventions))
    with problems.gathering():
        file = f"{folder}/schema.json"
        schema = OutputSchema(jsontext.parse_document(files["schema.json"], file), file, conventions)
    with problems.gathering():
        cases = read_cases(files["fixture.jsonl"], f"{folder}/fixture.jsonl", conventions)
    with problems.gathering():
        controls = read_controls(files["controls.json"], f"{folder}/controls.json", conventions.format)
    problems.raise_any()

    kit = Kit(name, version, files, settings, conventions, schema, fields, extract, cases, controls)
    for field in fields:
        field.labels = schema.labels(field.path)
    problems.extend(_ruled_twice(fields, f"{folder}/kit.yaml"))
    problems.extend(schema.uncovered(fields, f"{folder}/kit.yaml"))
    problems.raise_any()
    problems.extend(_faults_in_key(kit))
    problems.raise_any()
    return kit


def run_code(source: bytes, file: str) -> Functions:
    """Run checks.py from the hashed bytes, and return its functions. An import could use a stale .pyc."""
    module = sys.modules["kit_checks"] = ModuleType("kit_checks")
    module.__file__ = file
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        cause = f"loading it raised {type(error).__name__}: {error}"
        raise refusal(file, "", cause, "Correct the code.", "self-test") from None
    return {name: value for name, value in vars(module).items() if callable(value)}


def _label_reader(field: Field) -> Callable[[str], str]:
    """Return a function that turns a text like `**B**.` into the label `B`, if the field's rule counts them equal.

    The answer then passes the schema's `enum`. A text that equals no label is left unchanged.
    """
    labels = [label for label in field.labels if isinstance(label, str)]
    exact, by_form = set(labels), {field.canonical(label): label for label in reversed(labels)}
    return lambda text: text if text in exact else by_form.get(field.canonical(text), text)


def _ruled_twice(fields: list[Field], file: str) -> Iterator[Problem]:
    names: dict[Steps, str] = {}
    for field in fields:
        if (first := names.setdefault(field.path, field.name)) != field.name:
            cause = f"this is the same field as {shown(first)}"
            yield Problem(file, f"fields.{field.name}", cause, "Keep one rule.", "duplicate")


def _faults_in_key(kit: Kit) -> Iterator[Problem]:
    file = f"{kit.folder}/fixture.jsonl"
    ruled = {field.path for field in kit.fields}
    partly_ruled = {path[:depth] for path in ruled for depth in range(1, len(path))}
    for case in kit.cases.values():
        for key in _unruled(case.expected, (), ruled, partly_ruled):
            remedy = "Give it a rule, or take it out. " + suggestion(key, kit.fields_by_name)
            yield Problem(file, f"line {case.line}, expected", f"no rule in kit.yaml judges {shown(key)}", remedy)
        for field in kit.judged:
            if fault := field.fault_in_key(case):
                yield Problem(file, f"line {case.line}, expected.{field.name}", fault, "Correct the expected answer.")
    for field in kit.fields:
        # A mistyped pointer finds nothing on either side, and would pass every answer.
        passes_if_absent = field.passes_without_key(kit.schema.describes(field.path))
        if passes_if_absent and all(field.pick(case.expected) is ABSENT for case in kit.cases.values()):
            cause = f"no case has an expected answer for {shown(field.name)}"
            yield Problem(f"{kit.folder}/kit.yaml", f"fields.{field.name}", cause, "Correct the name, or the cases.")


def _unruled(value: Json, at: Steps, ruled: set[Steps], partly_ruled: set[Steps]) -> Iterator[str]:
    """Yield the name of each part of an expected answer that no rule checks.

    `ruled` holds the paths that have a rule, and `partly_ruled` the paths that have one somewhere beneath them.
    """
    if not isinstance(value, dict | list):
        return
    for step, member in value.items() if isinstance(value, dict) else enumerate(value):
        path = (*at, str(step))
        if path in ruled:
            continue
        if path in partly_ruled:
            yield from _unruled(member, path, ruled, partly_ruled)
        else:
            yield field_key(path)
