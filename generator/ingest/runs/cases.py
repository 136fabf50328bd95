"""The case IDs of a run's logs. One ID must never stand for two questions."""

from collections import defaultdict

from generator.evidence.names import slug
from generator.evidence.problems import Problems, shown
from generator.ingest.harnesses.common import short_digest
from generator.ingest.harnesses.log import Log, Record
from generator.project.receipts import questions

_LONGEST_ID_BYTES = 100  # short enough to name a file, even with a digest after it
_NOT_ONE_RUN = (
    "They are not answers to one case. Import only files that ask the same questions, or name a key that tells "
    "the cases apart with --id-from. `add` keeps the cases of subtasks apart by itself."
)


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
