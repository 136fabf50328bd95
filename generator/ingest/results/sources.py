"""The files of one run, tables or a harness's logs, read and joined to their cases."""

import gc
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from generator.commands.import_ import read_run
from generator.evidence import jsontext, limits
from generator.evidence.kits import questions
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.problems import Problems, listed, refusal, shown
from generator.evidence.records.kits import KitSettings
from generator.evidence.records.manifests import Configuration, Grader, Manifest
from generator.evidence.records.values import Json
from generator.ingest.columns.case_roles import Roles
from generator.ingest.columns.roles import choose_columns, spare_columns
from generator.ingest.columns.usual_names import could_be_verdicts, paths_in, usually
from generator.ingest.harnesses.formats import format_of
from generator.ingest.kits.case_table import CaseTable
from generator.ingest.kits.cases import DEFAULT_CLASS, make_cases
from generator.ingest.kits.cells import decimal_mark
from generator.ingest.kits.choices import Choices
from generator.ingest.results import case_matches
from generator.ingest.results.request import Request
from generator.ingest.results.table import (
    GRADER_ID,
    Columns,
    Reading,
    ResultsFile,
    ResultsReader,
    names_of_files,
    names_of_models,
)
from generator.ingest.runs.run import Entry, LikelyRules, SourceCase

Say = Callable[[str], None]


class Source(ABC):
    """A run whose attempts have their cases' IDs."""

    entries: list[Entry]
    manifest: Manifest
    graders: list[Grader]  # of the entries' grades
    notes: list[str]  # for the terminal
    cases: list[SourceCase]  # for a new kit, or else none
    columns: Columns | None = None  # of the first table
    present_columns: Sequence[str] = ()  # all that it has
    spare_verdicts: Sequence[str] = ()  # those that were not taken, and could hold verdicts
    decimal: str | None = None  # the mark in its keys
    likely_rules: list[LikelyRules] | None = None  # None where nothing says how the verdicts came about

    @abstractmethod
    def kit_cases(self, choices: Choices, *, with_keys: bool) -> list[Case]:
        """`cases` in the same order, as a kit holds them."""


def read_source(request: Request, kit: Kit | None, settings: KitSettings | None, progress: Say) -> Source:
    """`kit` is None if it is to be made. `settings` are those that it has, or will have, if they are known."""
    formats = {path: format_of(path) for path in request.files}
    tables = [path for path, name in formats.items() if name is None]
    if len(tables) == len(formats):
        with _no_search_for_cycles():
            return TableSource(request, kit, settings, progress)
    if tables:
        cause = "this is no harness's log or provider's file, as the others are, or it is empty"
        raise refusal(str(tables[0]), "", cause, "Leave it out, or add it as a run of its own.", "shape")
    return LogSource(request, kit, progress)


class TableSource(Source):
    def __init__(self, request: Request, kit: Kit | None, settings: KitSettings | None, progress: Say) -> None:
        self.entries, self.notes, self.cases = [], [], []
        self._may_hold_assertions = not settings or any(rule.rule == "assertions" for rule in settings.rules.values())
        reader = ResultsReader(_reading(request, settings, makes_kit=kit is None))
        joiner, problems, named_by = None, Problems(), dict[str, Path]()
        for number, (path, name) in enumerate(zip(request.files, names_of_files(request.files), strict=True), 1):
            progress(f"Reading file {number} of {len(request.files)}: {path.name}")
            results = reader.read(path, name)
            is_named_by_columns = results.columns.model_from or results.columns.models
            if not is_named_by_columns and named_by.setdefault(name.casefold(), path) is not path:
                cause = f"this and {named_by[name.casefold()]} would both be the configuration {shown(name)}"
                raise refusal(str(path), "", cause, "Give each file once, or rename one after its model.", "duplicate")
            joiner = joiner or self._start(results, kit, request)
            with problems.gathering():
                self.entries += joiner.join(results.entries, results.file)
            if results.strays:
                self.notes.append(f"{path.name}: left out {results.strays:,} entries that are not rows.")
            if len(self.entries) > limits.ATTEMPTS:
                raise jsontext.too_many_rows(results.file)
            del results  # before the next file is read
        problems.raise_any()
        names = names_of_models(list(dict.fromkeys(entry.attempt.configuration_id for entry in self.entries)))
        for entry in self.entries:
            entry.attempt.configuration_id = names[entry.attempt.configuration_id]
        self.manifest = Manifest(
            configurations=[Configuration(id=name, model_id=name) for name in names.values()],
            rows_left_out=(joiner and joiner.left_out) or None,
            imported_from="table",
            notes=" ".join(self.notes) or None,
        )
        verdicts = [*self.columns.verdicts, *filter(None, [self.columns.verdict])] if self.columns else []
        grader = request.graded_by or f"the source's column{'s' * (len(verdicts) > 1)} {listed(verdicts)}"
        self.graders = [Grader(GRADER_ID, None, grader)]

    def kit_cases(self, choices: Choices, *, with_keys: bool) -> list[Case]:
        roles = self._roles if with_keys else self._roles._replace(expected=[])
        cases = make_cases(self._table, roles, choices, self.notes)
        return [
            case._replace(id=known.id, class_name=known.class_name or DEFAULT_CLASS)
            for case, known in zip(cases, self.cases, strict=True)
        ]

    def _start(self, first: ResultsFile, kit: Kit | None, request: Request) -> case_matches.Joiner:
        self.columns, self.present_columns = first.columns, first.present
        if kit is None:
            by_index = case_matches.distinct_cases(first.entries)
            self.cases = list(by_index.values())
            rows = {first.lines[index]: case.input | (case.key or {}) for index, case in by_index.items()}
            places = {first.lines[index]: first.entries[index].place for index in by_index}
            inputs, keys = [*first.columns.input], [*first.columns.expected]
            self._roles = Roles(inputs, keys, may_hold_assertions=self._may_hold_assertions)
            self._table = CaseTable(first.file, inputs + keys, rows, places, first.is_sheet, first.delimiter)
            self.decimal = decimal_mark(self._table, keys, request.choices.decimal)
            spare = spare_columns(
                first.columns, paths_in(first.first_rows, spare_columns(first.columns, first.present))
            )
            self.spare_verdicts = could_be_verdicts(first.first_rows, spare)
        cases, holder = (_cases_of(kit), kit.ref) if kit else (self.cases, first.file)
        return case_matches.Joiner(
            cases, holder, case_matches.difference_in_row, skips_differing=request.skips_differing
        )


class LogSource(Source):
    def __init__(self, request: Request, kit: Kit | None, progress: Say) -> None:
        _refuse_column_options(request)
        run = read_run(request.files, id_key=request.columns.id, scorer=request.columns.verdict, progress=progress)
        self.manifest, self.graders, self.notes = run.manifest, run.graders, run.notes
        self.likely_rules = run.likely_rules
        self._kit = kit
        by_file: dict[str, list[Entry]] = {}
        for entry in run.entries:
            by_file.setdefault(entry.file, []).append(entry)
        self.cases = [] if kit else _first_cases(list(by_file.values()))
        cases, holder = (_cases_of(kit), kit.ref) if kit else (self.cases, next(iter(by_file)))
        joiner = case_matches.Joiner(cases, holder, self._difference, skips_differing=request.skips_differing)
        self.entries, problems = [], Problems()
        for file, entries in by_file.items():
            with problems.gathering():
                self.entries += joiner.join(entries, file)
        problems.raise_any()
        self.manifest.rows_left_out = joiner.left_out or None

    def kit_cases(self, choices: Choices, *, with_keys: bool) -> list[Case]:
        cases = []
        for line, case in enumerate(self.cases, 1):
            expected = _as_expected(case.key) if with_keys else {}
            cases.append(Case(case.id, case.class_name or DEFAULT_CLASS, case.input, expected, "", None, line))
        return cases

    def _difference(self, entry: Entry, known: SourceCase) -> str | None:
        attempt, case, kit = entry.attempt, entry.case, self._kit
        if case is None:
            return None
        if case.input == known.input:
            if attempt.asked and not attempt.asked.reordered:
                attempt.asked = None  # nothing is left for it to prove
        elif kit is None or attempt.asked is None:
            return f"the question is {shown(case.input)}, and there it is {shown(known.input)}"
        elif cause := questions.difference(attempt.asked, kit.cases[known.id], kit):
            return cause
        if case.key is None or not known.key or case_matches.same_key(case.key, known.key):
            return None
        if kit and self._may_judge_otherwise(kit, case, known):
            return None
        return case_matches.difference_in_keys(case.key, known.key)

    def _may_judge_otherwise(self, kit: Kit, case: SourceCase, known: SourceCase) -> bool:
        """A kit may hold the log's key in another form, or have been written by hand with a key of another kind."""
        likely = self.likely_rules or []
        if any(case_matches.same_key(rules.expected_of(case), known.key) for rules in likely):
            return True
        has_same_rules = kit.is_all_graded or any(rules.settings.fields == kit.settings.fields for rules in likely)
        return not has_same_rules and (isinstance(case.key, list | dict) or len(known.key) > 1)


def _reading(request: Request, settings: KitSettings | None, *, makes_kit: bool) -> Reading:
    rules = list(settings.rules.values()) if settings else []
    named = {column.partition(".")[0] for column in request.columns.input}
    return Reading(
        partial(choose_columns, request, makes_kit=makes_kit),
        is_question=lambda column: column in named or usually("input", [column]),
        rows_key=request.rows,
        has_rules=bool(rules),
        has_scale=any(rule.scale for rule in rules),
        judges_list=[rule.rule for rule in rules] == ["set"],
        judges_calls=settings is not None and settings.output == "tool_calls",
    )


@contextmanager
def _no_search_for_cycles() -> Iterator[None]:
    """A file's rows hold none, and are let go of together, so looking through them only costs time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _cases_of(kit: Kit) -> list[SourceCase]:
    return [SourceCase(case.id, case.input, case.expected, case.class_name) for case in kit.ordered_cases]


def _first_cases(files: list[list[Entry]]) -> list[SourceCase]:
    """Those of the first file, and of the files that hold its configuration's other subtasks."""
    cases: dict[str, SourceCase] = {}
    configuration = files[0][0].attempt.configuration_id
    for entries in files:
        classes = {case.class_name for case in cases.values()}
        for entry in entries:
            if entry.case is None:
                cause = "this file holds replies but not their questions, so no kit can be made from it"
                remedy = "Make the kit first, with `new KIT --cases FILE`, and add the file to that."
                raise refusal(entry.file, "", cause, remedy, "ambiguous")
            is_subtask = entry.attempt.configuration_id == configuration and entry.case.class_name not in classes
            if entries is files[0] or is_subtask:
                cases.setdefault(entry.case.id, entry.case)
    return list(cases.values())


def _as_expected(key: Json) -> dict[str, Json]:
    """A harness holds an object as text."""
    if isinstance(key, str) and key.startswith("{"):
        with suppress(ValueError):
            key = jsontext.parse_strictly(jsontext.encode(key))
    return {} if key is None else {"answer": key}


def _refuse_column_options(request: Request) -> None:
    if options := [option for option in request.columns.by_option() if option not in ("--id", "--verdict")]:
        cause = f"{listed(options)} is for a table, and this is a harness's log or a provider's file"
        raise refusal(str(request.files[0]), "", cause, "Leave it out: the file says what each part is.")
