"""Reading a table of results: a row per reply, with its question and perhaps its expected answer, verdicts and cost."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isnan
from pathlib import Path
from typing import NamedTuple

from generator.evidence.problems import Problems, Refused, refusal, shown
from generator.evidence.records.attempts import Attempt, TransportError, Usage
from generator.evidence.records.kits import KitSettings
from generator.evidence.records.values import Json
from generator.evidence.scoring.equality import nfc
from generator.evidence.scoring.rules import RULES
from generator.ingest.columns import guesser
from generator.ingest.columns.names import known_as
from generator.ingest.columns.roles import Columns
from generator.ingest.columns.verdicts import is_error_message, verdict_in
from generator.ingest.harnesses.formats import wrong_kind
from generator.ingest.results import replies
from generator.ingest.results.grades import GradeReader, graded_names, is_pass
from generator.ingest.results.request import Request
from generator.ingest.runs.run import Entry, SourceCase
from generator.ingest.tables import inputs
from generator.ingest.tables.table import Row, open_table, pick, rows_of
from generator.providers.lookup import is_measure
from generator.providers.transcripts import last_reply, messages_in, passages_in, read_cell

_ABSENT: Json = object()
_GLANCE_BYTES = 8192
# A column for each provider and prompt, and verdicts in the replies' cells or beside them.
_PROMPTFOO_SHEET = re.compile(rb'(?s)[^\n]*?,"?\[[^]\n]+\] .*?(?:,"?\[(?:PASS|FAIL|ERROR)\]|,Status,Score,)')
_NO_REPLY = TransportError("no_reply", "the source's row holds no reply")
# The message itself often names an account or a key, so none of it is kept.
_ERROR_MESSAGE = TransportError("failed_request", "the source's row holds an error message in place of a reply")
_GRADED_WITHOUT_TEXT = "The source gives a verdict, but no text for the reply."

_Asked = tuple[str | None, ...]  # a model, and then what tells its question from others

_UNITS = {"ms": "ms|msecs?|millis|milliseconds", "s": "s|secs?|seconds", "USD": r"usd|us\$"}


class ResultsFile(NamedTuple):
    """One table of results, read but not yet joined to its cases."""

    file: str
    columns: Columns
    left_out: list[str]  # the columns from which nothing was taken
    spare_verdicts: list[str]  # the columns that were not taken, though they look like verdicts
    entries: list[Entry]  # a case's input and key are the row's cells, by column
    lines: list[int]  # of each entry
    is_sheet: bool
    delimiter: str
    strays: int  # items of a JSON list that were not rows
    unlabelled_repeats: int  # the most answers to one question, where only the order of the rows tells them apart


class TableReader:
    """Reads the tables of one run, whose repetitions are numbered across the files."""

    def __init__(self, request: Request, settings: KitSettings | None, remembered: Columns | None, *, makes_kit: bool):
        # `settings` are the kit's, if it exists or --rules gives them.
        rules = settings.rules if settings else {}
        self.grades = GradeReader(request, has_scale=any(rule.scale for rule in rules.values()))
        self._request = request
        self._judges_calls = settings is not None and settings.output == "tool_calls"
        self._judges_list = [RULES[rule.rule].counts_members for rule in rules.values()] == [True]
        self._needs = guesser.Needs(
            makes_kit=makes_kit,
            has_rules=bool(rules),
            graded={name: rule for name, rule in rules.items() if RULES[rule.rule].is_graded},
            reply_keys=None if self._judges_calls else {step for key in rules for step in key.split("/")},
            remembered=remembered,
        )
        self._repetitions: dict[str, dict[str, int]] = {}  # by model, the number of each label

    def read(self, path: Path) -> ResultsFile:
        """Read one table. Where no column names the models, the attempts have the file's path for their model.

        An attempt with no `transport_status` stands for a question that its model was never asked.
        """
        _refuse_promptfoos_sheet(path)
        named, remembered = self._request.columns, self._needs.remembered or Columns()
        questions = {column.partition(".")[0] for column in (*named.input, *remembered.input)}
        with open_table(path, exact=False, nan=True, skip_strays=True) as table:
            rows = list(table.rows)
        holds_rows = remembered.rows and len(rows) == 1 and isinstance(pick(rows[0].cells, remembered.rows), list)
        rows_key = named.rows or (remembered.rows if holds_rows else None)
        table.rows = iter(rows)
        rows = rows_of(table, lambda column: column in questions or known_as("input", [column]), rows_key)
        if not rows:
            cause = "there is no row of results in this file"
            raise refusal(table.file, "", cause, "Give one that has some.", "missing")
        if {"case_id", "transport_status"} <= rows[0].cells.keys() and not (named.input and named.reply):
            raise wrong_kind(table.file, "attempts", "table")  # as a table, they would lose their status and costs
        contents = guesser.Contents(table.file, table.header, rows)
        columns = guesser.columns_of_results(contents, named, self._needs, self._request.command)
        columns.rows = rows_key
        _settle_units(columns, table.file)
        self._settle_lists(rows, columns, table.file, table.all_text)
        readings, fields = columns.by_model() or {table.file: columns}, graded_names(columns)
        problems = Problems()
        entries = []
        for model, reading in readings.items():
            for row in rows:
                try:
                    entries.append(self._entry(row, reading, fields, model, table.file, table.all_text))
                except Refused as refused:
                    problems.extend(refused.problems)
            problems.raise_any()
        rows = rows * len(readings)
        left_out, repeats = columns.left_out(contents.columns), 1
        if columns.repetition:
            labels = [_label(row, columns.repetition, table.file) for row in rows]
            _number_by_labels(entries, labels, self._repetitions)
        elif len(groups := _group_repeats(entries)) < len(entries):
            is_named = bool(columns.model_from or self._request.models)
            # Other repeated rows keep the number 1, and are refused as duplicates when they are joined to their cases.
            if named.repeats or _look_deliberate(groups, rows, left_out, is_named=is_named):
                _number_in_order(entries, groups)
                repeats = max(map(len, groups.values()))
        return ResultsFile(
            file=table.file,
            columns=columns,
            left_out=left_out,
            spare_verdicts=guesser.spare_verdicts(contents, columns),
            entries=entries,
            lines=[row.number for row in rows],
            is_sheet=table.all_text,
            delimiter=table.delimiter,
            strays=table.strays,
            unlabelled_repeats=repeats,
        )

    def _settle_lists(self, rows: list[Row], columns: Columns, file: str, is_sheet: bool) -> None:
        if self._judges_calls:
            return
        reply_columns = [*columns.reply, *columns.models]
        for column in reply_columns:
            if not self._needs.has_rules:
                replies.refuse_part_of_list(rows, column, columns.expected, file)
            if not self._judges_list:
                replies.refuse_unclear_lists(rows, column, columns.expected, file)
        if is_sheet and replies.holds_lists(rows, columns.expected):
            replies.read_lists(rows, columns.expected, reply_columns)
        elif is_sheet and self._judges_list:
            replies.read_lists(rows, (), reply_columns)

    def _entry(self, row: Row, columns: Columns, fields: list[str], model: str, file: str, is_sheet: bool) -> Entry:
        case_id = _label(row, columns.id, file, may_be_blank=not columns.joins_by_id) if columns.id else ""
        class_name = _label(row, columns.class_name, file, may_be_blank=True) if columns.class_name else None
        question, key = _cells(row, columns.input), _cells(row, columns.expected)
        case = SourceCase(case_id, question, key or None, class_name or None, columns.joins_by_id)
        if columns.model_from:
            model = _label(row, columns.model_from, file)
        attempt = Attempt(configuration_id=model, case_id=case_id, repetition=1, attempt=1)
        # A sheet cannot tell an empty reply from none.
        filled = (cell for cell in _cells(row, columns.reply).values() if cell is not None and (cell or not is_sheet))
        reply = next(filled, None)
        _take_details(attempt, row, columns, file)
        if attempt.transcript and not columns.reply:
            reply = last_reply(attempt.transcript)
        if is_error_message(reply) and reply not in key.values():
            attempt.transport_status, attempt.error = "error", _ERROR_MESSAGE
            attempt.transcript = None  # it would hold the same message
            return Entry(attempt, case, {}, file, row.place)  # a verdict on the error says nothing of the model
        grades = self.grades.read(row, columns, fields, file) if columns.verdict else {}
        if reply is not None:
            replies.take_reply(attempt, reply, is_sheet=is_sheet, judges_calls=self._judges_calls)
        elif grades:
            attempt.transport_status, attempt.output, attempt.altered = "ok", "", _GRADED_WITHOUT_TEXT
        elif not columns.models:  # where each model has a column, a row does not show that this one was asked
            attempt.transport_status, attempt.error = "error", _NO_REPLY
        if grades and len(fields) == 1:
            attempt.source_pass = is_pass(grades[fields[0]])
        return Entry(attempt, case, grades, file, row.place)


def _take_details(attempt: Attempt, row: Row, columns: Columns, file: str) -> None:
    if column := columns.context:
        attempt.context = read_cell(passages_in, _cells(row, [column]).get(column), file, f"{row.place}, {column}")
    if column := columns.transcript:
        attempt.transcript = read_cell(messages_in, _cells(row, [column]).get(column), file, f"{row.place}, {column}")
    _take_measures(attempt, row, columns, file)


def _refuse_promptfoos_sheet(path: Path) -> None:
    if ".csv" in map(str.lower, path.suffixes) and _PROMPTFOO_SHEET.match(inputs.read_start(path, _GLANCE_BYTES)):
        cause = "this is promptfoo's CSV export, which lacks each test's assertions and each provider's settings"
        remedy = "Export the run as JSON, with `promptfoo export eval ID --output results.json`, and add that file."
        raise refusal(str(path), "", cause, remedy, "shape")


def _cells(row: Row, keys: Sequence[str]) -> dict[str, Json]:
    """A row's values in these columns. NaN, which a data frame writes for a missing value, becomes None."""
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
    text = "" if value is None else nfc(str(value).strip())
    if isinstance(value, (dict, list)) or not (text or may_be_blank):
        cause = f"expected a name or a number, found {shown(value) if text else 'nothing'}"
        raise refusal(file, f"{row.place}, {key}", cause, "Name a column that has one in every row.", "shape")
    return text


def _number_by_labels(entries: list[Entry], labels: list[str], known: dict[str, dict[str, int]]) -> None:
    """Number each model's repetitions from 1, given each row's value in the repetition column (`labels`).

    Those values may count from 0, or be seeds. Sorting the shorter ones first puts whole numbers in order. `known` maps
    model and label to the number given so far, and is updated.
    """
    pairs = [(entry.attempt.configuration_id, label) for entry, label in zip(entries, labels, strict=True)]
    for configuration, label in sorted(set(pairs), key=lambda pair: (len(pair[1]), pair[1])):
        numbers = known.setdefault(configuration, {})
        numbers.setdefault(label, len(numbers) + 1)
    for entry, (configuration, label) in zip(entries, pairs, strict=True):
        entry.attempt.repetition = known[configuration][label]


def _group_repeats(entries: list[Entry]) -> dict[_Asked, list[int]]:
    """The indexes of each model's entries for each question."""
    groups: dict[_Asked, list[int]] = {}
    for index, entry in enumerate(entries):
        if case := entry.case:
            question = [case.id] if case.has_own_id else map(str, case.input.values())
            groups.setdefault((entry.attempt.configuration_id, case.class_name, *question), []).append(index)
    return groups


def _number_in_order(entries: list[Entry], groups: dict[_Asked, list[int]]) -> None:
    for indexes in groups.values():
        for number, index in enumerate(indexes, 1):
            entries[index].attempt.repetition = number


def _look_deliberate(
    groups: dict[_Asked, list[int]], rows: list[Row], left_out: Sequence[str], *, is_named: bool
) -> bool:
    """Whether a table's repeated questions are real repetitions, and not copied rows or another model's rows.

    It is asked when no column numbers the repetitions. `is_named` says that a column or an option names the models.
    """
    if len({len(indexes) for indexes in groups.values()}) > 1 or 1 in Counter(model for model, *_ in groups).values():
        return False
    if not is_named and any(indexes[-1] - indexes[0] >= len(indexes) for indexes in groups.values()):
        return False  # a second round of the questions could be another model's
    repeats = [[rows[index].cells for index in indexes] for indexes in groups.values()]
    if all(min(Counter(map(repr, same)).values()) > 1 for same in repeats):
        return False
    for column in left_out:
        # The same few values for every question name the models, prompts or settings that were compared.
        values = {frozenset(repr(cells.get(column)) for cells in same) for same in repeats}
        if len(values) == 1 and len(values.pop()) > 1:
            return False
    return True


def _settle_units(columns: Columns, file: str) -> None:
    """Take the units of latency and cost from the columns' names, unless an option states them."""
    if columns.latency and not columns.latency_unit:
        remedy = "Add --latency-unit s or --latency-unit ms."
        columns.latency_unit = _unit_in_name(columns.latency, ("ms", "s"), file, remedy)
    if columns.cost and not columns.currency:
        remedy = "If it holds US dollars, add --currency USD. If not, convert it or leave out --cost."
        columns.currency = _unit_in_name(columns.cost, ("USD",), file, remedy)


def _take_measures(attempt: Attempt, row: Row, columns: Columns, file: str) -> None:
    if columns.latency and (latency := _number(row, columns.latency, file)) is not None:
        attempt.latency_ms = round(latency * 1000, 3) if columns.latency_unit == "s" else latency
    if columns.cost and (cost := _number(row, columns.cost, file)) is not None:
        attempt.usage = Usage(cost=cost)


def _unit_in_name(column: str, units: tuple[str, ...], file: str, remedy: str) -> str:
    words = re.sub("(?<=[a-z])(?=[A-Z])", "_", column).lower()
    for unit in units:
        if re.fullmatch(rf"(?:.*[_. (\[])?(?:{_UNITS[unit]})[)\]]?", words):
            return unit
    raise refusal(file, column, "nothing says in which unit this column is", remedy, "ambiguous")


def _number(row: Row, column: str, file: str) -> float | None:
    cell, place = pick(row.cells, column), f"{row.place}, {column}"
    if isinstance(cell, str) and re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", cell.strip()):
        cause = f"{shown(cell)} could be a fraction, or {cell.replace(',', '')}"
        raise refusal(file, place, cause, "Write numbers with a decimal point, and without grouping.", "ambiguous")
    if (number := verdict_in(cell)) is not None and not is_measure(number):
        cause = f"expected a number, 0 or more, found {shown(cell)}"
        raise refusal(file, place, cause, "Write it without a unit, or leave it blank.", "shape")
    return None if number is None else float(number)
