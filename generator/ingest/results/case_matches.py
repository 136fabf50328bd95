"""Finding the case that each row of results answers. The row's question and expected answer must match the case's."""

from collections.abc import Callable, Iterable
from functools import cached_property

from generator.evidence import jsontext
from generator.evidence.problems import Problems, listed, refusal, shown
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.values import Json
from generator.evidence.scoring.equality import nfc
from generator.ingest.columns.roles import key_of
from generator.ingest.kits.cells import assertions_in, could_spell, end_of_working
from generator.ingest.runs.run import Entry, SourceCase

Question = str | tuple[tuple[str, str], ...]
Differ = Callable[[Entry, SourceCase], str | None]  # how an entry's question or key differs from a case's

_SAY_WHAT_REPEATS = (
    "Name the column that tells such rows apart: --id or --input for other cases, --model-from for other models, "
    "--repetition for a question that was asked again. "
    "If there is none, delete any copied rows, or give --repeats to count each row as a repetition."
)
_LEAVE_OUT = (
    "Add the file to a kit of its own, or give --differing skip to leave those rows out. "
    "A new kit has the cases of the first file, so put the fullest one first. "
    "If you have corrected the kit's key, give --input and --reply and no --expected. "
    "If the kit is a draft that you want to start again, delete its folder."
)
_CHECK_COLUMNS = "Add the file to a kit of its own, or check --id, --input and --expected."
_MEND_THE_FILE = (
    "The file's own rows disagree on these cases. Correct the question or the key, "
    "or name what tells the cases apart with --id, --input or --class."
)


def distinct_cases(entries: list[Entry]) -> dict[int, SourceCase]:
    """Return a dict from the index of each case's first row to that case, with IDs made unique."""
    rows = [(entry.attempt, entry.case, _identity(entry.case)) for entry in entries if entry.case]
    in_subtasks = _used_in_several_subtasks(rows)
    first_seen: dict[tuple[Question, str | None], tuple[int, SourceCase]] = {}
    for index, (_, case, identity) in enumerate(rows):
        first_seen.setdefault((identity, case.class_name if identity in in_subtasks else None), (index, case))
    cases = dict(first_seen.values())
    ids = {case.id for case in cases.values()}
    if len(ids) == len(cases) and "" not in ids:
        return cases
    return {
        index: case._replace(id=_within_class(case) if case.has_own_id else f"case-{number}")
        for number, (index, case) in enumerate(cases.items(), 1)
    }


def _identity(case: SourceCase) -> Question:
    return case.id if case.has_own_id else question_of(case.input)


def _used_in_several_subtasks(rows: list[tuple[Attempt, SourceCase, Question]]) -> set[Question]:
    """Return the IDs or questions that several subtasks use, and that so stand for a different case in each.

    A subtask's name that is merely spelled differently in another model's row does not make a second case.
    """
    first_of_all: dict[Question, SourceCase] = {}
    first_in_cell: dict[tuple[Question, str, int], SourceCase] = {}
    found = set()
    for attempt, case, identity in rows:
        first = first_of_all.setdefault(identity, case)
        own = first_in_cell.setdefault((identity, attempt.configuration_id, attempt.repetition), case)
        if own.class_name != case.class_name or (first.class_name != case.class_name and not _ask_alike(first, case)):
            found.add(identity)
    return found


def _ask_alike(first: SourceCase, second: SourceCase) -> bool:
    return question_of(first.input) == question_of(second.input) and same_key(first.key, second.key)


class Joiner:
    """Joins a run's files, one by one, to the same cases."""

    def __init__(self, cases: Iterable[SourceCase], holder: str, differ: Differ, *, skips_differing: bool) -> None:
        # `holder` names the kit or the file that has the cases, for messages.
        self.left_out = 0
        self._cases = {case.id: case for case in cases}
        self._holder = holder
        self._differ = differ
        self._skips_differing = skips_differing
        self._first_in_cell: dict[tuple[str, str, int, int], Entry] = {}

    def join(self, entries: list[Entry], file: str) -> list[Entry]:
        """Give each attempt its case's ID. The entry's own copy of the case is dropped, to save memory."""
        joined, differing, problems = [], [], Problems()
        for entry in entries:
            attempt, case = entry.attempt, self._find(entry)
            cause = self._differ(entry, case) if case else "no case there has this ID or question"
            if case is None or cause:
                differing.append((entry, case, cause))
                continue
            attempt.case_id = case.id
            cell = (attempt.configuration_id, case.id, attempt.repetition, attempt.attempt)
            if (first := self._first_in_cell.setdefault(cell, entry)) is not entry:
                cause = f"{shown(attempt.configuration_id)} answers the same question at {first.file}, {first.place}"
                problems.add(file, entry.place, cause, _SAY_WHAT_REPEATS, "duplicate")
            entry.case = None
            joined.append(entry)
        if differing and not (self._skips_differing and joined):
            names = [case.id if case else entry.attempt.case_id or entry.place for entry, case, _ in differing]
            cause = (
                f"{len(differing):,} of {len(entries):,} rows answer other questions than those of {self._holder}: "
                f"{listed(dict.fromkeys(names), 20)}. In the first, {differing[0][2]}"
            )
            remedy = _MEND_THE_FILE if file == self._holder else _LEAVE_OUT if joined else _CHECK_COLUMNS
            problems.add(file, differing[0][0].place, cause, remedy, "question")
        problems.raise_any()
        self.left_out += len(differing)
        return joined

    @cached_property
    def _by_question(self) -> dict[Question, list[SourceCase]]:
        cases: dict[Question, list[SourceCase]] = {}
        for case in self._cases.values():
            cases.setdefault(question_of(case.input), []).append(case)
        return cases

    def _find(self, entry: Entry) -> SourceCase | None:
        asked = entry.case
        if asked is None:
            return self._cases.get(entry.attempt.case_id)
        if asked.has_own_id:
            in_class = self._cases.get(_within_class(asked))
            if in_class and in_class.class_name == asked.class_name:
                return in_class
            if asked.id in self._cases or not entry.attempt.asked:
                return self._cases.get(asked.id)
            # A harness numbers its samples by itself, so its IDs may mean nothing to a kit that was there before.
        alike = self._by_question.get(question_of(asked.input), [])
        for trait in ("class_name", "id"):
            if len(alike) > 1:
                alike = [case for case in alike if getattr(case, trait) == getattr(asked, trait)] or alike
        if len(alike) > 1:
            cause = f"this question is that of several cases of {self._holder}: {listed(case.id for case in alike)}"
            raise refusal(entry.file, entry.place, cause, "Name the column of case IDs with --id.", "ambiguous")
        return alike[0] if alike else None


def difference_in_row(entry: Entry, case: SourceCase) -> str | None:
    """Say how a row differs from its case, or return None. Leaving out the expected answer or some input is allowed."""
    row = entry.case
    if row is None:
        return None
    if row.input and row.input != case.input and question_of(row.input) != question_of(case.input):
        ours = {key_of(name, "input"): value for name, value in case.input.items()} if type(case.input) is dict else {}
        for column, value in row.input.items():
            known = ours.get(key_of(column, "input"), case.input)
            if question_of(value) != question_of(known) or not ours:
                return f"{column} is {shown(value)}, and there it is {shown(known)}"
    if not row.key or not case.key or same_key(row.key, case.key):
        return None
    return None if [assertions_in(row.key.values())] == [*case.key.values()] else difference_in_keys(row.key, case.key)


def difference_in_keys(found: Json, known: Json) -> str:
    return f"the expected answer is {shown(_innermost(found))}, and there it is {shown(_innermost(known))}"


def question_of(case_input: Json) -> Question:
    """Normalise a case's input for comparison, ignoring the file's format and, if it has only one column, its name."""
    value = _innermost(case_input)
    if isinstance(value, dict):
        return tuple(sorted((key_of(name, "input"), _as_text(_unpacked(item))) for name, item in value.items()))
    return _as_text(value)


def same_key(first: Json, second: Json) -> bool:
    """Whether two expected answers are equal, even if a sheet spells one as text or names its column otherwise."""
    if first == second:
        return True
    first, second = _unpacked(first), _unpacked(second)
    if isinstance(first, dict) and isinstance(second, dict):
        ours, theirs = ({key_of(name, "expected"): item for name, item in key.items()} for key in (first, second))
        if ours.keys() & theirs.keys():
            return all(same_key(ours.get(name), theirs.get(name)) for name in ours.keys() | theirs.keys())
    for wrapped, other in ((first, second), (second, first)):
        if isinstance(wrapped, dict) and len(wrapped) == 1 and same_key(next(iter(wrapped.values())), other):
            return True
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same_key, first, second))
    for one, other in ((first, second), (second, first)):
        if isinstance(one, list) and len(one) == 1:  # a lone accepted answer, or a lone assertion on it
            return same_key(one[0].get("value") if isinstance(one[0], dict) else one[0], other)
    for one, other in ((first, second), (second, first)):
        if isinstance(one, str):
            return _as_result(one) == _as_result(other) if isinstance(other, str) else could_spell(one, other)
    return bool(first == second)


def _as_result(key: str) -> str:
    """Reduce a worked solution to its final result, since a kit may keep only that. Other text is just normalised."""
    return end["amount"] if (end := end_of_working(key)) else nfc(key.strip())


def _within_class(case: SourceCase) -> str:
    """A distinct ID for a case whose own ID is also used in another subtask."""
    return f"{case.class_name}-{case.id}" if case.class_name else case.id


def _unpacked(value: Json) -> Json:
    return jsontext.parsed_if_json(value) if isinstance(value, str) and value.startswith(("{", "[")) else value


def _innermost(value: Json) -> Json:
    while isinstance(value := _unpacked(value), dict) and len(value) == 1:
        [value] = value.values()
    return value


def _as_text(value: Json) -> str:
    if value is None:
        return ""
    return nfc(value.replace("\r\n", "\n") if isinstance(value, str) else jsontext.dumps(value, sort_keys=True))
