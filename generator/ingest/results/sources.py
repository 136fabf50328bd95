"""The files of one run, either tables or a harness's logs, read and joined to their cases."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from generator.evidence import jsontext, limits
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.problems import Problems, listed, refusal, shown
from generator.evidence.records.kits import KitSettings, RuleSettings
from generator.evidence.records.manifests import Configuration, Grader, Manifest
from generator.evidence.records.values import Json
from generator.evidence.scoring.rules import RULES
from generator.ingest.columns.names import is_ragas_result
from generator.ingest.columns.roles import Columns, option_of
from generator.ingest.harnesses.formats import format_of
from generator.ingest.kits.cases import DEFAULT_CLASS, make_cases
from generator.ingest.kits.cells import CaseTable, Choices, decimal_mark
from generator.ingest.results import case_matches, models
from generator.ingest.results.grades import GRADER_ID, LogScorers
from generator.ingest.results.request import Request
from generator.ingest.results.table import ResultsFile, TableReader
from generator.ingest.runs.reader import read_run
from generator.ingest.runs.run import Entry, LikelyRules, SourceCase
from generator.project.receipts import questions

Say = Callable[[str], None]


class Results(ABC):
    """A run whose attempts have their cases' IDs."""

    entries: list[Entry]
    manifest: Manifest
    graders: list[Grader]  # who gave the entries' grades
    notes: list[str]  # for the terminal
    cases: list[SourceCase]  # for a new kit; empty if the kit exists
    graded: dict[str, RuleSettings]  # the fields under which a kit with no given rules can record the grades
    headline: str | None = None  # the figure that is closest to a harness's own, if that is not acceptance
    named_after_files: Sequence[str] = ()  # the models whose names come from a file's name or a path
    columns: Columns | None = None  # of the first table
    left_out: Sequence[str] = ()  # the columns from which nothing was taken
    spare_verdicts: Sequence[str] = ()  # the columns that were not taken, though they look like verdicts
    decimal: str | None = None  # the decimal mark in the keys
    likely_rules: list[LikelyRules] | None = None  # None where nothing says how the verdicts came about

    @abstractmethod
    def kit_cases(self, choices: Choices, *, with_keys: bool) -> list[Case]:
        """The run's cases in the same order, in the form that a kit holds."""


def read_results(
    request: Request, kit: Kit | None, settings: KitSettings | None, remembered: Columns | None, progress: Say
) -> Results:
    """Read a run's tables or logs. `kit` is None for a new kit, and `settings` come from the kit or from --rules."""
    formats = {path: format_of(path) for path in request.files}
    tables = [path for path, name in formats.items() if name is None]
    if len(tables) == len(formats):
        return TableResults(request, kit, settings, remembered, progress)
    if tables:
        cause = "the other files are logs or a provider's output, but this one is not, or it is empty"
        raise refusal(str(tables[0]), "", cause, "Leave it out, or add it as a run of its own.", "shape")
    return LogResults(request, kit, settings, progress)


class TableResults(Results):
    def __init__(
        self, request: Request, kit: Kit | None, settings: KitSettings | None, remembered: Columns | None, progress: Say
    ) -> None:
        self.entries, self.notes, self.cases = [], [], []
        self._may_hold_assertions = not settings or any(
            RULES[rule.rule].key_lists_checks for rule in settings.rules.values()
        )
        reader = TableReader(request, settings, remembered, makes_kit=kit is None)
        joiner, problems = None, Problems()
        for number, path in enumerate(request.files, 1):
            progress(f"Reading file {number} of {len(request.files)}: {path.name}")
            table = reader.read(path)
            joiner = joiner or self._start(table, kit, request)
            asked = [entry for entry in table.entries if entry.attempt.transport_status]
            with problems.gathering():
                self.entries += joiner.join(asked, table.file)
            if unasked := table.columns.by_model().keys() - {entry.attempt.configuration_id for entry in asked}:
                self.notes.append(f"{path.name}: left out {listed(sorted(unasked))}, whose replies are all blank.")
            self.left_out = list(dict.fromkeys([*self.left_out, *table.left_out]))
            self.spare_verdicts = list(dict.fromkeys([*self.spare_verdicts, *table.spare_verdicts]))
            if table.unlabelled_repeats > 1:
                self.notes.append(
                    f"{path.name}: rows that ask the same question count as its repetitions, "
                    f"up to {table.unlabelled_repeats:,} for each, though no column says so."
                )
            if table.strays:
                self.notes.append(f"{path.name}: left out {table.strays:,} entries that are not rows.")
            if len(self.entries) > limits.ATTEMPTS:
                raise jsontext.too_many_rows(table.file)
            del table, asked  # frees their memory before the next file is read
        problems.raise_any()
        if not self.entries:
            raise refusal(str(request.files[0]), "", "every reply is blank", "Check --models.", "missing")
        assert self.columns and joiner, "there is at least one file"
        self.manifest = Manifest(
            rows_left_out=joiner.left_out or None, imported_from="table", notes=" ".join(self.notes) or None
        )
        self._name_models(request)
        self.graded = {} if settings else reader.grades.fields(self.columns)
        verdicts = [*self.columns.verdicts, *self.columns.verdict]
        grader = f"the source's column{'s' * (len(verdicts) > 1)} {listed(verdicts)}"
        is_ragas = is_ragas_result([*self.columns.input, *verdicts])
        self.graders = [Grader(GRADER_ID, None, "RAGAS" if is_ragas else grader)]

    def kit_cases(self, choices: Choices, *, with_keys: bool) -> list[Case]:
        columns = self._case_columns if with_keys else Columns(input=self._case_columns.input)
        cases = make_cases(self._table, columns, choices, self.notes, may_hold_assertions=self._may_hold_assertions)
        return [
            case._replace(id=known.id, class_name=known.class_name or DEFAULT_CLASS)
            for case, known in zip(cases, self.cases, strict=True)
        ]

    def _start(self, first: ResultsFile, kit: Kit | None, request: Request) -> case_matches.Joiner:
        self.columns = first.columns
        if kit is None:
            by_index = case_matches.distinct_cases(first.entries)
            self.cases = list(by_index.values())
            rows = {first.lines[index]: case.input | (case.key or {}) for index, case in by_index.items()}
            places = {first.lines[index]: first.entries[index].place for index in by_index}
            self._case_columns = Columns(input=first.columns.input, expected=first.columns.expected)
            self._table = CaseTable(first.file, rows, places, first.is_sheet, first.delimiter)
            self.decimal = decimal_mark(self._table, first.columns.expected, request.choices.decimal)
        cases, holder = (_cases_of(kit), kit.ref) if kit else (self.cases, first.file)
        return case_matches.Joiner(
            cases, holder, case_matches.difference_in_row, skips_differing=request.skips_differing
        )

    def _name_models(self, request: Request) -> None:
        """Give the models their final names, in place of the column value or file path that each attempt has now."""
        found = list(dict.fromkeys(entry.attempt.configuration_id for entry in self.entries))
        of_files = dict(zip(map(str, request.files), models.names_of_files(request.files), strict=True))
        if not request.has_file_names and not request.models and of_files.keys() & found:
            remedy = "Name it with --model NAME, or name the column of models with --model-from COLUMN."
            raise refusal(str(request.files[0]), "", "nothing says which model gave these replies", remedy, "ambiguous")
        names = models.names_in_column([name for name in found if name not in of_files]) | of_files
        self.named_after_files = [names[name] for name in found if names[name] != name or name in of_files]
        self.manifest.configurations = [Configuration(name) for name in found]
        models.rename_models(self.manifest, self.entries, request.models or [names[name] for name in found])


class LogResults(Results):
    def __init__(self, request: Request, kit: Kit | None, settings: KitSettings | None, progress: Say) -> None:
        _refuse_column_options(request)
        scorers = LogScorers(request, settings)
        run = read_run(request.files, request.columns.id, request.columns.verdict, scorers.stated_rule, progress)
        self.manifest, self.graders, self.notes = run.manifest, run.graders, run.notes
        self.likely_rules = run.likely_rules
        self.graded, self.headline, self.named_after_files = scorers.fields(run), run.headline, run.named_after_paths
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
        if request.models:
            models.rename_models(self.manifest, self.entries, request.models)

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
                attempt.asked = None  # the question is the case's own, so no copy is needed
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
        """Whether a mismatch between the expected answers of the log's `case` and the kit's `known` case is harmless.

        It is if the kit stores the same answer in another form, or has other rules that need another kind of answer.
        """
        likely = self.likely_rules or []
        if any(case_matches.same_key(rules.expected_of(case), known.key) for rules in likely):
            return True
        has_same_rules = kit.is_all_graded or any(rules.settings.fields == kit.settings.fields for rules in likely)
        return not has_same_rules and (isinstance(case.key, list | dict) or len(known.key) > 1)


def _cases_of(kit: Kit) -> list[SourceCase]:
    return [SourceCase(case.id, case.input, case.expected, case.class_name) for case in kit.ordered_cases]


def _first_cases(files: list[list[Entry]]) -> list[SourceCase]:
    """Return the cases for a new kit: those of the first file, plus other subtasks that the same model ran."""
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
    """Turn a log's expected answer into a case's `expected`, parsing an object that the harness saved as JSON text."""
    if isinstance(key, str) and key.startswith("{"):
        key = jsontext.parsed_if_json(key)
    return {} if key is None else {"answer": key}


def _refuse_column_options(request: Request) -> None:
    options = [option_of(role) for role in request.columns.by_role() if role not in ("id", "verdict")]
    if options:
        cause = f"{', '.join(options)} is for a table, and this is a harness's log or a provider's file"
        raise refusal(str(request.files[0]), "", cause, "Leave it out: the file says what each part is.")
