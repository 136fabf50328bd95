"""Records as numbered attempts. A case that appears twice is never numbered without the user's word."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import asdict

from generator.evidence import limits
from generator.evidence.jsontext import too_many_rows
from generator.evidence.problems import Problem, Problems, shown
from generator.evidence.records.attempts import Attempt
from generator.ingest.harnesses.log import Log, Record, ordinal_in
from generator.ingest.runs.cases import place_of
from generator.ingest.runs.run import Entry
from generator.ingest.runs.verdicts import Graders

Cell = tuple[str | None, str, int]  # configuration, case, repetition


class Duplicates(NamedTuple):
    """What a further record of a cell is, and what to advise where it is a mistake."""

    meaning: str | None  # "repetitions", "retries", or None for a mistake
    if_asked_again: str
    if_asked_otherwise: str


class Plan(NamedTuple):
    """How many repetitions the cases were to have."""

    usual: int | None
    by_case: dict[str, int]  # those that differ from it


@dataclass
class _Seen:
    """The first record of a cell, and how much the cell has had so far."""

    log: Log
    record: Record
    records: int = 0
    attempts: int = 0


def make_entries(
    logs: list[Log], scorers: list[str | None], duplicates: Duplicates, graders: Graders
) -> tuple[list[Entry], Plan]:
    """`scorers` has, for each log, the one whose verdicts are the source's."""
    planned = _planned_repetitions(logs)
    problems = Problems()
    entries: list[Entry] = []
    cells: dict[Cell, _Seen] = {}
    identities: dict[tuple[Cell, str], _Seen] = {}
    for log, scorer in zip(logs, scorers, strict=True):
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
            entries += _entries(log, record, repetition, first_attempt, scorer, graders)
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
    """By case. A case with no stated plan is taken to have the plan of the most repeated such case."""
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
    """`original` is the cell's first record with the same ID of the tool's own."""
    what, where = f"case {shown(record.case_id)} of {shown(record.setup.name)}", place_of(first.log, first.record)
    earlier = first.record.asked
    if earlier and record.asked and (earlier.input, earlier.prompt) != (record.asked.input, record.asked.prompt):
        cause = f"{what} is also at {where}, with another prompt, so the two are not one configuration"
        return Problem(log.file, record.place, cause, duplicates.if_asked_otherwise, "duplicate")
    if duplicates.meaning is None:
        remedy = f"{duplicates.if_asked_again} {duplicates.if_asked_otherwise}"
        return Problem(log.file, record.place, f"{what} is a duplicate: it is also at {where}", remedy, "duplicate")
    if original and original.record is not record:
        where = place_of(original.log, original.record)
        cause = f"this is a copy of the reply at {where}: both have the ID {shown(record.identity)}"
        return Problem(log.file, record.place, cause, "Give each reply once. A copy is not another try.", "duplicate")
    return None


def _entries(
    log: Log, record: Record, repetition: int, first_attempt: int, scorer: str | None, graders: Graders
) -> list[Entry]:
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
    last = entries[-1]
    if judgement := record.judgements.get(scorer or ""):
        last.attempt.source_pass = judgement.score == 1
        if last.attempt.transport_status == "ok":  # or else the harness graded an error's text
            last.grades = {"answer": graders.grade_of(judgement)}
    return entries
