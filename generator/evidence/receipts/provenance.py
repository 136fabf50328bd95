"""Checking that a run's manifest and attempts state what its mode (demo, paired or recorded) requires."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from generator.evidence import limits
from generator.evidence.kits.kit import Kit
from generator.evidence.modes import DEMO, PAIRED, RECORDED, Mode
from generator.evidence.names import collisions, slug
from generator.evidence.problems import Code, Problem, Problems, listed, refusal, shown, suggestion
from generator.evidence.records.attempts import Attempt, Opinion, Placed
from generator.evidence.records.manifests import CONFIGURATION_PROVENANCE, RUN_PROVENANCE, Configuration, Manifest

Fault = tuple[str, str, Code]  # cause, remedy, code

# Spelled out, because what `fromisoformat` accepts changes with Python's version.
_TIMESTAMP = re.compile(r"[12]\d{3}-\d\d-\d\d[T ](?!24)\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d(:?\d\d)?)", re.ASCII)
_UNCHECKED = "the receipt does not show that this judge got the kit's controls right"
_FILL_IN = f"Fill it in. For somebody else's run, state its `source` and use --mode {RECORDED}: then it may stay null."


def check_manifest(manifest: Manifest | None, mode: Mode, file: str) -> None:
    if manifest is None:
        if mode != DEMO:
            raise refusal(file, "manifest", f"{mode} needs a manifest", "Give one.", "provenance")
        return
    problems = Problems()
    for place, key in _unstated(manifest, mode):
        problems.add(
            file, f"{place}.{key}".lstrip("."), f"the key {shown(key)} is missing, or null", _FILL_IN, "provenance"
        )
    if manifest.started_at and not _has_time_zone(manifest.started_at):
        cause = f"expected an ISO timestamp with a time zone, found {shown(manifest.started_at)}"
        problems.add(file, "started_at", cause, "Write it like 2027-01-31T09:00:00+00:00.", "provenance")
    if manifest.repetitions_by_case and not manifest.repetitions:
        remedy = "State `repetitions`, the number planned for the other cases."
        problems.add(file, "repetitions", "`repetitions_by_case` needs `repetitions`", remedy, "provenance")
    ids = [configuration.id for configuration in manifest.configurations]
    if len(ids) > limits.CONFIGURATIONS:
        cause = f"the run has {len(ids):,} models, which exceeds the limit of {limits.CONFIGURATIONS:,}"
        problems.add(file, "", cause, "Split it into several runs: the kit's page ranks them together.", "limit")
    if mode == PAIRED and len(ids) not in (0, 2):
        cause = f"a paired run has exactly two models, found {len(ids)}"
        problems.add(file, "configurations", cause, f"For any other number, use --mode {RECORDED}.", "provenance")
    problems.extend(_unusable_ids(ids, file))
    graders = ((grader.id, f"grader {number}") for number, grader in enumerate(manifest.graders, 1))
    problems.extend(collisions(graders, "grader ID", file))
    problems.raise_any()


class Terms:
    """The kit, mode and manifest against which a run's attempts are checked."""

    def __init__(self, kit: Kit, mode: Mode, manifest: Manifest | None) -> None:
        self.kit = kit
        self.mode = mode
        self.manifest = manifest
        stated = manifest or Manifest()
        self.declared = {configuration.id: configuration for configuration in stated.configurations}
        self.graders = {grader.id: grader for grader in stated.graders}
        self.planned_repetitions = stated.repetitions
        self.repetitions_by_case = stated.repetitions_by_case
        self._checked_judges: set[tuple[str, str]] = set()  # a grader's ID and a field

    def check_attempts(self, attempts: Sequence[Placed], file: str) -> None:
        """Refuse attempts that are duplicated, skip an attempt number, or contradict the kit or the manifest.

        `attempts` must include every attempt on each case that it covers.
        """
        problems = Problems()
        places: dict[tuple[str, str, int, int], str] = {}
        for attempt, place in attempts:
            identity = (attempt.configuration_id, attempt.case_id, attempt.repetition, attempt.attempt)
            if identity in places:
                cause = f"a duplicate of {places[identity]}: the same model, case, repetition and attempt"
                remedy = "Number a retry with `attempt`, a repeat with `repetition`."
                problems.add(file, place, cause, remedy, "duplicate")
            else:
                places[identity] = place
            if fault := self._fault_in(attempt):
                problems.add(file, place, *fault)
        for (configuration, case, repetition, number), place in places.items():
            if number > 1 and (configuration, case, repetition, number - 1) not in places:
                cause = f"a gap in attempt numbers: attempt {number} has no attempt {number - 1} before it"
                problems.add(file, place, cause, "Include every attempt, the failed ones too.", "provenance")
        problems.raise_any()

    def configuration_ids(self, present: Collection[str], file: str) -> list[str]:
        """Return the IDs of the run's models, in order. `present` holds the IDs that occur in its attempts.

        Refuses the run if the manifest declares a model that has no attempt.
        """
        if not present:
            raise refusal(file, "", "there is no attempt", "A receipt needs at least one row.", "provenance")
        problems = Problems()
        if absent := [name for name in self.declared if name not in present]:
            remedy = f"Keep these rows. Finish the run, or declare only what was run and use --mode {RECORDED}."
            problems.add(file, "", f"the model {listed(absent)} has no attempt", remedy, "provenance")
        if not self.declared:
            problems.extend(_unusable_ids(list(present), file))
        problems.raise_any()
        return list(self.declared or present)

    def _fault_in(self, attempt: Attempt) -> Fault | None:
        kit, case_id, name = self.kit, attempt.case_id, attempt.configuration_id
        if case_id not in kit.cases:
            return f"{kit.ref} has no case {shown(case_id)}", suggestion(case_id, kit.cases), "missing"
        if self.declared and name not in self.declared:
            return f"the manifest has no model with the ID {shown(name)}", suggestion(name, self.declared), "missing"
        if attempt.question and attempt.question != kit.input_digests[case_id]:
            cause = f"this answers another question: the input of case {shown(case_id)} is different in {kit.ref}"
            return cause, "Score it against the kit version that asked it, or run this version anew.", "question"
        if attempt.transport_status is None and self.mode != DEMO:
            return 'the key "transport_status" is missing', "Record ok, timeout, error or cancelled.", "provenance"
        if attempt.transport_status == "ok" and attempt.output is None and not attempt.tool_calls:
            cause = "transport_status is ok but there is no output"
            return cause, 'For an empty response, write "output": "".', "provenance"
        planned = self.repetitions_by_case.get(case_id, self.planned_repetitions)
        if planned and attempt.repetition > planned:
            cause = f"repetition {attempt.repetition} is past the manifest's {planned}"
            return cause, "Correct `repetitions` or the row.", "provenance"
        for field_name, grade in attempt.grades.items() if attempt.grades else ():
            for opinion in filter(None, (grade, grade.replaces)):
                if fault := self.fault_in_grade(attempt, field_name, opinion):
                    return fault
        if self.declared and (attempt.model_id or attempt.route):
            return _disagreement(attempt, self.declared[name])
        return None

    def fault_in_grade(self, attempt: Attempt, field_name: str, grade: Opinion) -> Fault | None:
        if grade.by not in self.graders:
            remedy = f"Name it in the manifest's `graders`. {suggestion(grade.by, self.graders)}"
            return f"the manifest has no grader {shown(grade.by)}", remedy, "missing"
        field = self.kit.fields_by_name.get(field_name)
        if field is None:
            cause = f"this has a grade for {shown(field_name)}, and {self.kit.ref} has no such field"
            return cause, suggestion(field_name, self.kit.fields_by_name), "missing"
        # Under another rule a grade decides nothing, so a run can be rescored to a key that recomputes the field.
        if field.takes_grades and field.scale.score(grade.verdict) is None:
            cause = f"{shown(grade.verdict)} is not a verdict for {shown(field_name)}"
            remedy = f"A verdict is {field.scale.verdicts_in_words}. The field's `scale` or `range` can allow others."
            return cause, remedy, "shape"
        grader = self.graders[grade.by]
        if grader.judge or grader.sha256 or grade.reply:
            from generator.evidence.receipts import judges  # only for a receipt that `grade` has written

            unsound = judges.fault_in_grade(self.kit, field, attempt, grader, grade)
            if not unsound and (grader.judge or grade.reply) and (grade.by, field_name) not in self._checked_judges:
                unsound = None if judges.has_passed_controls(self.kit, field, grader) else _UNCHECKED
            if unsound:
                cause = f"the grade for {shown(field_name)} by {shown(grader.name)} does not hold: {unsound}"
                return cause, "Restore the receipt. Or `rescore` it, which drops this grade, and `grade` it.", "verdict"
            self._checked_judges.add((grade.by, field_name))
        return None


def _disagreement(attempt: Attempt, configuration: Configuration) -> Fault | None:
    for key, found, wanted in (
        ("model_id", attempt.model_id, configuration.model_id),
        ("route", attempt.route, configuration.route),
    ):
        if found and wanted and found != wanted:
            name = shown(configuration.id)
            cause = f"expected the {key} of model {name}, {shown(wanted)}, found {shown(found)}"
            remedy = "Correct the row or the manifest. What the provider reported goes in `served_model`."
            return cause, remedy, "provenance"
    return None


def _unstated(manifest: Manifest, mode: Mode) -> Iterator[tuple[str, str]]:
    """Yield (place, name) for each entry that the mode requires and the manifest lacks, such as `run_id`."""
    if mode == DEMO:
        return
    may_be_unknown = mode == RECORDED and manifest.source is not None
    for key in ("run_id", *(() if may_be_unknown else RUN_PROVENANCE)):
        if getattr(manifest, key) is None:
            yield "", key
    if not manifest.configurations:
        yield "", "configurations"
    for index, grader in enumerate(() if may_be_unknown else manifest.graders):
        if grader.kind is None:
            yield f"graders[{index}]", "kind"
    for index, configuration in enumerate(() if may_be_unknown else manifest.configurations):
        for key in CONFIGURATION_PROVENANCE:
            if getattr(configuration, key) is None:
                yield f"configurations[{index}]", key


def _unusable_ids(ids: list[str], file: str) -> Iterator[Problem]:
    yield from collisions(((name, f"model {n}") for n, name in enumerate(ids, 1)), "model ID", file)
    for name in ids:
        if len(slug(name).encode()) > limits.NAME_BYTES:
            cause = f"the model ID {shown(name)} exceeds the limit of {limits.NAME_BYTES} bytes"
            yield Problem(file, "", cause, "Shorten it.", "limit")


def _has_time_zone(timestamp: str) -> bool:
    try:
        return bool(_TIMESTAMP.fullmatch(timestamp) and datetime.fromisoformat(timestamp))
    except ValueError:
        return False
