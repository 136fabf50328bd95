"""Giving the logs' records their case IDs, and numbering them as attempts.

One ID must never stand for two questions. A case that appears twice is refused unless the user says why.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import asdict

from generator.evidence import limits
from generator.evidence.jsontext import too_many_rows
from generator.evidence.names import slug
from generator.evidence.problems import Problem, Problems, shown
from generator.evidence.records.attempts import Attempt
from generator.ingest.harnesses.log import Log, Record, ordinal_in, short_digest
from generator.ingest.runs.run import Entry
from generator.ingest.runs.scorers import Grading
from generator.project.receipts import questions

Cell = tuple[str | None, str, int]  # model, case, repetition

_LONGEST_ID_BYTES = 100  # short enough to name a file, even with a digest after it
_NOT_ONE_RUN = (
    "They are not answers to one case. Import only files that ask the same questions, or name a key that tells "
    "the cases apart with --id-from. `add` keeps the cases of subtasks apart by itself."
)


class Duplicates(NamedTuple):
    """How to treat logs that answer the same repetition of a case twice, and the advice to give if that is refused."""

    meaning: str | None  # "repetitions", "retries", or None for a mistake
    if_asked_again: str
    if_asked_otherwise: str


class Plan(NamedTuple):
    """How many repetitions the cases were to have."""

    usual: int | None
    by_case: dict[str, int]  # the cases that differ from `usual`


@dataclass
class _Seen:
    """The first record of one repetition of a case, and how many records and attempts it has had so far."""

    log: Log
    record: Record
    records: int = 0
    attempts: int = 0


def make_entries(logs: list[Log], duplicates: Duplicates, grading: Grading) -> tuple[list[Entry], Plan]:
    planned = _planned_repetitions(logs)
    problems = Problems()
    entries: list[Entry] = []
    cells: dict[Cell, _Seen] = {}
    identities: dict[tuple[Cell, str], _Seen] = {}
    for log in logs:
        for record in log.records:
            cell = (record.setup.name, record.case_id, record.repetition)
            seen = cells.setdefault(cell, _Seen(log, record))
            original = identities.setdefault((cell, record.identity), _Seen(log, record)) if record.identity else None
            if seen.records and (problem := _fault_in_duplicate(log, record, seen, original, duplicates)):
                problems.extend([problem])
            repetition, first_attempt = record.repetition, 1
            if duplicates.meaning == "retries":
                first_attempt += seen.attempts
            else:
                repetition += seen.records * planned[record.case_id]
            entries += _entries(log, record, repetition, first_attempt)
            grading.grade(entries[-1], log, record)
            seen.records += 1
            seen.attempts += len(record.attempts)
        if len(entries) > limits.ATTEMPTS:
            raise too_many_rows(log.file)
    problems.raise_any()
    if not any(record.planned for log in logs for record in log.records):
        return entries, Plan(None, {})
    rounds = max(seen.records for seen in cells.values()) if duplicates.meaning == "repetitions" else 1
    usual = Counter(planned.values()).most_common(1)[0][0]
    return entries, Plan(usual * rounds, {case: count * rounds for case, count in planned.items() if count != usual})


def _planned_repetitions(logs: list[Log]) -> dict[str, int]:
    """How many repetitions each case was to have. Cases with no stated number get the highest that any of them has."""
    problems = Problems()
    unstated = 1
    for log in logs:
        for record in log.records:
            repetition = ordinal_in(1 if record.repetition is None else record.repetition)
            if repetition is None or repetition > limits.ATTEMPTS:
                cause = f"expected the number of a repetition, found {shown(record.repetition)}"
                problems.add(log.file, record.place, cause, "Give the log as the tool wrote it.", "shape")
                continue
            record.repetition = repetition
            unstated = unstated if record.planned else max(unstated, repetition)
    problems.raise_any()
    planned: dict[str, int] = {}
    for log in logs:
        for record in log.records:
            planned[record.case_id] = max(planned.get(record.case_id, 1), record.planned or unstated, record.repetition)
    return planned


def _fault_in_duplicate(
    log: Log, record: Record, first: _Seen, original: _Seen | None, duplicates: Duplicates
) -> Problem | None:
    """Return why a record that repeats an earlier one's model, case and repetition is refused, or None if it is not.

    `first` is that earlier record. `original` is the earliest that also has the harness's own ID of this record, so if
    it is another record, this one is a mere copy.
    """
    what, where = f"case {shown(record.case_id)} of {shown(record.setup.name)}", place_of(first.log, first.record)
    earlier = first.record.asked
    if earlier and record.asked and (earlier.input, earlier.prompt) != (record.asked.input, record.asked.prompt):
        cause = f"{what} is also at {where}, with another prompt, so the two cannot count as one model's answers"
        return Problem(log.file, record.place, cause, duplicates.if_asked_otherwise, "duplicate")
    if duplicates.meaning is None:
        remedy = f"{duplicates.if_asked_again} {duplicates.if_asked_otherwise}"
        return Problem(log.file, record.place, f"{what} is a duplicate: it is also at {where}", remedy, "duplicate")
    if original and original.record is not record:
        where = place_of(original.log, original.record)
        cause = f"this is a copy of the reply at {where}: both have the ID {shown(record.identity)}"
        return Problem(log.file, record.place, cause, "Give each reply once. A copy is not another try.", "duplicate")
    return None


def _entries(log: Log, record: Record, repetition: int, first_attempt: int) -> list[Entry]:
    entries = []
    for number, observed in enumerate(record.attempts, first_attempt):
        attempt = Attempt(
            **asdict(observed),
            configuration_id=str(record.setup.name),
            case_id=record.case_id,
            repetition=repetition,
            attempt=number,
            asked=record.asked,
        )
        entries.append(Entry(attempt, record.case, {}, log.file, record.place))
    return entries


def refuse_different_questions(logs: list[Log]) -> None:
    problems = Problems()
    first_seen: dict[str, tuple[Log, Record]] = {}
    for log in logs:
        for record in log.records:
            if record.asked is None:
                continue
            earlier_log, earlier = first_seen.setdefault(record.case_id, (log, record))
            if earlier.asked and (found := questions.difference_between(earlier.asked, record.asked)):
                cause = f"case {shown(record.case_id)} differs: {found} at {place_of(earlier_log, earlier)}"
                problems.add(log.file, record.place, cause, _NOT_ONE_RUN, "question")
    problems.raise_any()


def make_ids_distinct(logs: list[Log]) -> None:
    """Rename cases that share an ID across a suite's tasks or within one log, so that `add` can make a kit of them."""
    tasks_of_configuration, tasks_of_id = defaultdict(set), defaultdict(set)
    for log in logs:
        for record in log.records:
            tasks_of_configuration[record.setup.name].add(log.task)
            tasks_of_id[record.case_id].add(log.task)
    is_suite = any(len(tasks) > 1 for tasks in tasks_of_configuration.values())
    reuses_ids = any(len(tasks) > 1 for tasks in tasks_of_id.values())
    for log in logs:
        if is_suite and log.task:
            _name_after_task(log, log.task, reuses_ids)
        _tell_namesakes_apart(log)


def place_of(log: Log, record: Record) -> str:
    return ", ".join(filter(None, [log.file, record.place]))


def _name_after_task(log: Log, task: str, reuses_ids: bool) -> None:
    name = task.rpartition("/")[2]  # Inspect puts the package first
    for record in log.records:
        if record.case:
            record.case = record.case._replace(class_name=name)
        if reuses_ids:
            _rename(record, f"{name}-{record.case_id}")


def _tell_namesakes_apart(log: Log) -> None:
    """Add a digest to an ID that is too long or names two cases, as when promptfoo tests share a description."""
    first_in_cell: dict[tuple[object, str, str], Record] = {}
    shared = set()
    for record in log.records:
        name = slug(record.case_id).casefold()
        first = first_in_cell.setdefault((record.setup, name, str(record.repetition)), record)
        if first.case != record.case or len(name.encode()) > _LONGEST_ID_BYTES:
            shared.add(name)
    for record in log.records:
        if record.case and slug(record.case_id).casefold() in shared:
            start = record.case_id.encode(errors="ignore")[:_LONGEST_ID_BYTES].decode(errors="ignore")
            _rename(record, f"{start}-{short_digest([record.case_id, record.case.input, record.case.key], 8)}")


def _rename(record: Record, case_id: str) -> None:
    record.case_id = case_id
    if record.case:
        record.case = record.case._replace(id=case_id)
