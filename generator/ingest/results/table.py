"""Any table of results: a row for each reply, with its question and perhaps its key and a verdict."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from math import isnan
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.problems import Problems, Refused, listed, near_miss, refusal, shown
from generator.evidence.records.attempts import Attempt, Grade, TransportError
from generator.evidence.records.values import Json
from generator.ingest.harnesses.settings import without_folders
from generator.ingest.results import lists as result_lists
from generator.ingest.results import tool_calls
from generator.ingest.runs.run import Entry, SourceCase
from generator.ingest.tables import inputs
from generator.ingest.tables.nested_rows import rows_of
from generator.ingest.tables.table import Row, open_table, pick

GRADER_ID = "source"

_SUFFIXES = re.compile(r"(?i)(?:\.(?:csv|tsv|txt|xlsx|jsonl?|ndjson|parquet))?(?:\.(?:gz|zip))?$")
_ABSENT: Json = object()
_ROWS_SURVEYED = 1000
_GLANCE_BYTES = 8192
_PASSING = ("true", "yes", "y", "pass", "passed", "correct", "right", "c")
_FAILING = ("false", "no", "n", "fail", "failed", "incorrect", "wrong", "i")
# A column for each provider and prompt, and verdicts in the replies' cells or beside them.
_PROMPTFOO_SHEET = re.compile(rb'(?s)[^\n]*?,"?\[[^]\n]+\] .*?(?:,"?\[(?:PASS|FAIL|ERROR)\]|,Status,Score,)')
_REWRITTEN = "The source kept the reply as a parsed value, which is written here as JSON."


class Columns(NamedTuple):
    """Each is a column's name or a dotted path."""

    input: Sequence[str] = ()
    expected: Sequence[str] = ()
    reply: Sequence[str] = ()  # of these, the first that a row has
    id: str | None = None
    class_name: str | None = None
    repetition: str | None = None
    model_from: str | None = None
    verdict: str | None = None
    models: Sequence[str] = ()  # in place of `reply`: each holds the replies of a model, and is named after it
    verdicts: Sequence[str] = ()  # one for each of `models`
    joins_by_id: bool = False  # or else `id` only names the cases, and rows are joined by their input

    def by_option(self) -> dict[str, Sequence[str]]:
        """Those that are named, under the option that names them."""
        lists = {"--input": self.input, "--expected": self.expected, "--reply": self.reply, "--models": self.models}
        lists["--verdicts"] = self.verdicts
        single = {"--id": self.id, "--class": self.class_name, "--repetition": self.repetition}
        single |= {"--model-from": self.model_from, "--verdict": self.verdict}
        every = lists | {option: [column] for option, column in single.items() if column}
        return {option: columns for option, columns in every.items() if columns}

    def by_model(self) -> dict[str, "Columns"]:
        """How to read each of `models`, by its name. Paths that all end alike, in `.text`, are named without that."""
        ends = {column.rpartition(".")[2] for column in self.models}
        end = f".{ends.pop()}" if len(ends) == 1 < len(self.models) else ""
        end = end if end[1:].isidentifier() else ""  # not the end of a version, like gpt-4.1
        return {
            column.removesuffix(end): self._replace(reply=[column], verdict=verdict)
            for column, verdict in zip_longest(self.models, self.verdicts)
        }


class Reading(NamedTuple):
    """What is known before a file is opened."""

    choose_columns: Callable[[str, list[str], list[Row]], Columns]  # given a file, its columns and its first rows
    is_question: Callable[[str], object]  # of a column's name
    rows_key: str | None  # where a JSON document holds the rows
    has_rules: bool
    has_scale: bool  # the rules say what a verdict is worth
    judges_list: bool  # the rules judge one list, and nothing else
    judges_calls: bool  # their output is tool calls


class ResultsFile(NamedTuple):
    file: str
    columns: Columns
    present: list[str]  # all its columns
    first_rows: list[Row]
    entries: list[Entry]  # a case's input and key are the row's cells, by column
    lines: list[int]  # of each entry
    is_sheet: bool
    delimiter: str
    strays: int  # entries that were no rows


class ResultsReader:
    """Reads the files of one run, whose repetitions are numbered across them."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._has_scale = reading.has_scale
        self._repetitions: dict[str, dict[str, int]] = {}  # by configuration, the number of each value

    def read(self, path: Path, configuration: str) -> ResultsFile:
        """`configuration` is that of all its rows, unless a column names theirs."""
        _refuse_promptfoos_sheet(path)
        with open_table(path, exact=False, nan=True, skip_strays=True) as table:
            rows = rows_of(table, self._reading.is_question, self._reading.rows_key)
        if not rows:
            raise refusal(
                table.file, "", "there is no row of results in this file", "Give one that has some.", "missing"
            )
        first_rows = rows[:_ROWS_SURVEYED]
        present = table.header or list(dict.fromkeys(key for row in first_rows for key in row.cells))
        columns = self._reading.choose_columns(table.file, present, first_rows)
        _require_columns(columns, rows, present, table.file)
        self._settle_lists(rows, columns, table.file, table.all_text)
        readings = columns.by_model() or {configuration: columns}
        problems = Problems()
        entries = []
        for name, reading in readings.items():
            for row in rows:
                try:
                    entries.append(self._entry(row, reading, name, table.file, table.all_text))
                except Refused as refused:
                    problems.extend(refused.problems)
            problems.raise_any()
        rows = rows * len(readings)
        if columns.repetition:
            self._number_repetitions(entries, [_label(row, columns.repetition, table.file) for row in rows])
        lines = [row.number for row in rows]
        return ResultsFile(
            table.file, columns, present, first_rows, entries, lines, table.all_text, table.delimiter, table.strays
        )

    def _settle_lists(self, rows: list[Row], columns: Columns, file: str, is_sheet: bool) -> None:
        if self._reading.judges_calls:
            return
        replies = [*columns.reply, *columns.models]
        for column in replies:
            if not self._reading.has_rules:
                result_lists.refuse_part_of_list(rows, column, columns.expected, file)
            if not self._reading.judges_list:
                result_lists.refuse_unclear_lists(rows, column, columns.expected, file)
        if is_sheet and result_lists.holds_lists(rows, columns.expected):
            result_lists.read_lists(rows, columns.expected, replies)
        elif is_sheet and self._reading.judges_list:
            result_lists.read_lists(rows, (), replies)

    def _entry(self, row: Row, columns: Columns, configuration: str, file: str, is_sheet: bool) -> Entry:
        case_id = _label(row, columns.id, file, may_be_blank=not columns.joins_by_id) if columns.id else ""
        class_name = _label(row, columns.class_name, file, may_be_blank=True) if columns.class_name else None
        question, key = _cells(row, columns.input), _cells(row, columns.expected)
        case = SourceCase(case_id, question, key or None, class_name or None, columns.joins_by_id)
        if columns.model_from:
            configuration = _label(row, columns.model_from, file)
        attempt = Attempt(configuration_id=configuration, case_id=case_id, repetition=1, attempt=1)
        _take_reply(attempt, row, columns.reply, is_sheet, self._reading.judges_calls)
        grade = self._grade(row, columns.verdict, file) if columns.verdict else None
        if grade and not self._has_scale:
            attempt.source_pass = all(grade.verdict) if isinstance(grade.verdict, list) else grade.verdict == 1
        return Entry(attempt, case, grade, file, row.place)

    def _grade(self, row: Row, column: str, file: str) -> Grade | None:
        verdict = _verdict_in(pick(row.cells, column))
        if verdict is None:
            return None
        if isinstance(verdict, str) and not self._has_scale and verdict.lower() in _PASSING + _FAILING:
            verdict = verdict.lower() in _PASSING
        is_parts = isinstance(verdict, list) and verdict and all(isinstance(part, bool) for part in verdict)
        is_score = isinstance(verdict, int | float) and 0 <= verdict <= 1
        if is_parts or is_score or (self._has_scale and isinstance(verdict, str | int | float)):
            return Grade(GRADER_ID, verdict)
        cause = f"nothing says what the verdict {shown(verdict)} is worth: it is no pass, fail or score from 0 to 1"
        remedy = 'Give --rules with a field like `quality: {rule: graded, scale: {"1": 0, "2": 0.5, "3": 1}}`.'
        raise refusal(file, f"{row.place}, {column}", cause, remedy, "ambiguous")

    def _number_repetitions(self, entries: list[Entry], labels: list[str]) -> None:
        """They may be counted from 0, or be seeds. Shorter comes first, which puts whole numbers in order."""
        pairs = [(entry.attempt.configuration_id, label) for entry, label in zip(entries, labels, strict=True)]
        for configuration, label in sorted(set(pairs), key=lambda pair: (len(pair[1]), pair[1])):
            numbers = self._repetitions.setdefault(configuration, {})
            numbers.setdefault(label, len(numbers) + 1)
        for entry, (configuration, label) in zip(entries, pairs, strict=True):
            entry.attempt.repetition = self._repetitions[configuration][label]


def names_of_files(paths: Sequence[Path]) -> list[str]:
    """Each file's name less its suffixes. Files that share one, like gpt/results.csv, go by their folders."""
    stems = [_SUFFIXES.sub("", path.name, count=1) or path.name for path in paths]
    folded = [stem.casefold() for stem in stems]
    names = []
    for path, stem in zip(paths, stems, strict=True):
        others = [
            other for other, name in zip(paths, folded, strict=True) if name == stem.casefold() and other is not path
        ]
        shared = {folder for other in others for folder in other.absolute().parent.parts}
        own = [folder for folder in path.absolute().parent.parts if folder not in shared]
        names.append(own[-1] if others and own else stem)
    return names


def names_of_models(stated: Sequence[str]) -> dict[str, str]:
    """A model on somebody's disk goes by its last name, and by a folder too where that alone is another's."""
    short = {name: without_folders(name) for name in stated}
    names = {}
    for name in stated:
        others = [other for other in stated if other != name and short[other] == short[name]]
        shared = {folder for other in others for folder in PureWindowsPath(other).parts}
        own = [folder for folder in PureWindowsPath(name).parent.parts[1:] if folder not in shared]
        names[name] = f"{own[-1]}/{short[name]}" if others and own and short[name] != name else short[name]
    if twice := [name for name in stated if [*names.values()].count(names[name]) > 1]:
        cause = f"without their folders, the models {listed(twice)} would have one name"
        raise refusal("--model-from", "", cause, "In the file, write a name in place of each path.", "duplicate")
    return names


def is_verdict(cell: Json) -> bool:
    """Whether a cell is a pass, a fail or a score from 0 to 1."""
    value = _verdict_in(cell)
    if isinstance(value, str):
        return len(value) > 1 and value.lower() in _PASSING + _FAILING
    return isinstance(value, int | float) and 0 <= value <= 1


def _refuse_promptfoos_sheet(path: Path) -> None:
    if ".csv" in map(str.lower, path.suffixes) and _PROMPTFOO_SHEET.match(inputs.read_start(path, _GLANCE_BYTES)):
        cause = "this is promptfoo's CSV export, which lacks each test's assertions and each provider's settings"
        remedy = "Export the run as JSON, with `promptfoo export eval ID --output results.json`, and add that file."
        raise refusal(str(path), "", cause, remedy, "shape")


def _require_columns(columns: Columns, rows: list[Row], present: list[str], file: str) -> None:
    problems, named = Problems(), columns.by_option()
    wanted = [(option, [key]) for option, keys in named.items() if option != "--reply" for key in keys]
    if columns.reply:
        wanted.append(("--reply", [*columns.reply]))  # any one of them will do
    for option, keys in wanted:
        if all(pick(row.cells, key, _ABSENT) is _ABSENT for row in rows for key in keys):
            match = near_miss(keys[0], present)
            remedy = (f"Did you mean {shown(match)}? " if match else "") + f"Its columns are {listed(present, 40)}."
            problems.add(file, option, f"there is no column {' or '.join(map(shown, keys))}", remedy, "missing")
    problems.raise_any()


def _cells(row: Row, keys: Sequence[str]) -> dict[str, Json]:
    """A data frame writes NaN for a value that is missing."""
    found = {}
    for key in keys:
        value = pick(row.cells, key, _ABSENT) if "." in key else row.cells.get(key, _ABSENT)
        if value is not _ABSENT:
            found[key] = None if type(value) is float and isnan(value) else value
    return found


def _label(row: Row, key: str, file: str, *, may_be_blank: bool = False) -> str:
    value = pick(row.cells, key)
    if type(value) is float and (value.is_integer() or isnan(value)):  # as a data frame writes 12, or nothing
        value = None if isnan(value) else int(value)
    text = "" if value is None else str(value).strip()
    if isinstance(value, (dict, list)) or not (text or may_be_blank):
        cause = f"expected a name or a number, found {shown(value) if text else 'nothing'}"
        raise refusal(file, f"{row.place}, {key}", cause, "Name a column that has one in every row.", "shape")
    return text


def _take_reply(attempt: Attempt, row: Row, keys: Sequence[str], is_sheet: bool, judges_calls: bool) -> None:
    """A row with no reply is an attempt that failed. To leave it out would raise the model's score."""
    reply = None
    for value in _cells(row, keys).values():
        # In a sheet, a blank cell is how a row lacks a column.
        if reply is None or (is_sheet and not reply and value):
            reply = value
    if reply is None:
        attempt.transport_status = "error"
        attempt.error = TransportError("no_reply", "the source's row holds no reply")
        return
    attempt.transport_status = "ok"
    if judges_calls and tool_calls.take_calls(attempt, reply, is_sheet):
        return
    if isinstance(reply, str):
        attempt.output = reply
    else:
        attempt.output, attempt.altered = jsontext.dumps(reply), _REWRITTEN


def _verdict_in(value: Json) -> Json:
    """A sheet spells numbers and lists as text, and Python writes True with a capital."""
    if isinstance(value, str):
        text = value.strip()
        try:
            spelling = re.sub(r"^([0-9]+),([0-9]+)$", r"\1.\2", text.lower()) or "null"
            return jsontext.parse_strictly(jsontext.encode(spelling))
        except ValueError:
            return None if text.lower() == "nan" else text
    return None if type(value) is float and isnan(value) else value
