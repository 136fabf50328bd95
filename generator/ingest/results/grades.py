"""The verdicts in a table or a log: the grades that they become, and the graded fields that a kit has for them."""

import shlex
from collections.abc import Sequence
from copy import copy

from generator.evidence.kits.kit import Kit
from generator.evidence.pointers import field_key
from generator.evidence.problems import Refused, listed, refusal, shown, suggestion
from generator.evidence.records.attempts import Grade
from generator.evidence.records.kits import KitSettings, RuleSettings
from generator.evidence.records.verdicts import Verdict
from generator.evidence.scoring.rules import RULES
from generator.evidence.scoring.scorer import score_attempt
from generator.ingest.columns import verdicts
from generator.ingest.columns.names import is_ragas_result, ragas_direction
from generator.ingest.columns.roles import Columns
from generator.ingest.results.request import Request
from generator.ingest.runs.run import Entry, SourceRun
from generator.ingest.tables.table import Row, pick

GRADER_ID = "source"
PASS_OR_FAIL = RuleSettings("graded")

_GIVE_A_SCALE = "Give --rules with a field like `quality: {rule: graded, scale: {poor: 0, fair: 0.5, good: 1}}`."


def graded_names(columns: Columns) -> list[str]:
    """The name of the field for each column of verdicts. `small_em` and `large_em` share the field `em`."""
    if not columns.verdicts:
        return [field_key((column,)) for column in columns.verdict]
    ends = {column.replace(".", "_").rpartition("_")[2] for column in columns.verdicts}
    return [(len(ends) == 1 and ends.pop()) or "verdict"]


def is_pass(grade: Grade) -> bool | None:
    """Whether a grade is a pass. None for a score or a word that says neither pass nor fail."""
    if isinstance(grade.verdict, list):
        return all(grade.verdict)
    return bool(grade.verdict) if grade.verdict in (0, 1) else None


class GradeReader:
    """Reads the verdicts of a run, and notes the values of each field, from which its rule follows."""

    def __init__(self, request: Request, *, has_scale: bool) -> None:
        self._request = request
        self._has_scale = has_scale  # the kit's rules say what each word is worth
        self._numbers: dict[str, dict[float, tuple[str, str]]] = {}  # by field, each with its first file and place

    def read(self, row: Row, columns: Columns, fields: Sequence[str], file: str) -> dict[str, Grade]:
        grades = {}
        for index, (column, field) in enumerate(zip(columns.verdict, fields, strict=False)):
            verdict = verdicts.verdict_in(pick(row.cells, column))
            if verdict is None:
                continue
            if type(verdict) is float and 1 < verdict < 1.000001:  # rounding can take a cosine just past 1
                verdict = 1.0
            word = verdict.lower() if isinstance(verdict, str) and not self._has_scale else None
            if word in verdicts.WORDS:
                verdict = verdicts.WORDS[word]
            if isinstance(verdict, int | float):
                if word not in verdicts.PRAISE_AND_BLAME:
                    self._numbers.setdefault(field, {}).setdefault(verdict, (file, f"{row.place}, {column}"))
            elif not verdicts.is_parts(verdict) and not (self._has_scale and isinstance(verdict, str)):
                cause = f"nothing says what the verdict {shown(verdict)} is worth: it is not a pass, a fail or a number"
                raise refusal(file, f"{row.place}, {column}", cause, _GIVE_A_SCALE, "ambiguous")
            reason = pick(row.cells, columns.reason[index]) if index < len(columns.reason) else None
            grades[field] = Grade(GRADER_ID, verdict, (reason.strip() or None) if isinstance(reason, str) else None)
        return grades

    def fields(self, columns: Columns) -> dict[str, RuleSettings]:
        """Return a dict from graded field to its inferred rule, for use without --rules. Read all rows first."""
        by_field = _columns_by_field(columns, self._request)
        is_ragas = is_ragas_result([*columns.input, *columns.verdict])
        return {name: self._rule(name, own, is_ragas=is_ragas) for name, own in by_field.items()}

    def _rule(self, field: str, columns: Sequence[str], *, is_ragas: bool) -> RuleSettings:
        stated, numbers = stated_rule(self._request, [field, *columns]), self._numbers.get(field, {})
        direction = ragas_direction(field) if is_ragas else None
        if direction:  # a score, even if it is only ever 0 or 1 here
            stated.range = stated.range or [0, 1]
            stated.better = stated.better or ("lower" if direction == "lower" else None)
        low, high = stated.range or (0, 1)
        for number, (file, place) in numbers.items():
            if not float(low) <= number <= float(high):
                cause = f"the score {shown(number)} is not between {low} and {high}"
                remedy = f"Give the lowest and highest possible score, with --range {shlex.quote(field)}=LOW:HIGH."
                raise refusal(file, place, cause, remedy, "ambiguous")
        is_pass_or_fail = not stated.range and numbers.keys() <= {0, 1}
        suggests_harm = any(map(verdicts.names_harm, columns))
        is_clear = not suggests_harm if is_pass_or_fail else all(map(verdicts.names_merit, columns))
        if numbers and not (stated.better or direction or is_clear):
            raise self._unknown_direction(field, suggests_harm=suggests_harm)
        if is_pass_or_fail and stated.pass_mark is None:
            if stated.better != "lower":
                return PASS_OR_FAIL
            stated.pass_mark = 0
        stated.range = [low, high]
        return stated

    def _unknown_direction(self, field: str, *, suggests_harm: bool) -> Refused:
        lower, higher = (shlex.join(["--better", f"{field}={direction}"]) for direction in ("lower", "higher"))
        remedy = f"Add {higher} or {lower}."
        if suggests_harm:
            remedy = f"If a high value is good, add {higher}. If not, run `{shlex.join(self._request.command)} {lower}`"
        cause = f"nothing says whether a high value of {shown(field)} is good or bad"
        return refusal(str(self._request.files[0]), "", cause, remedy, "ambiguous")


def record_grades(kit: Kit, entries: list[Entry], request: Request, *, is_table: bool) -> bool:
    """Store imported verdicts as grades, for graded fields and undecided answers. Return whether any was stored.

    An imported verdict never overrides one that a rule decided.
    """
    has_grades = _fill_graded_fields(kit, entries, request, is_table=is_table)
    for entry in entries if kit.parser.marked_keys else ():
        attempt = entry.attempt
        if attempt.source_pass is not None and (grades := settling_grades(kit, entry, score_attempt(kit, attempt))):
            attempt.grades, has_grades = (attempt.grades or {}) | grades, True
    return has_grades


def settling_grades(kit: Kit, entry: Entry, verdict: Verdict) -> dict[str, Grade]:
    """Return grades that apply the imported verdict to the fields that the rules left undecided.

    Empty if that verdict is a fail and several fields are undecided, since it does not say which one failed.
    """
    fields = [name for name in verdict.ungraded_fields if kit.fields_by_name[name].reads_reply]
    passes, grade = entry.attempt.source_pass, next(iter(entry.grades.values()), None)
    if verdict.outcome != "ungraded" or passes is None or grade is None or (len(fields) > 1 and not passes):
        return {}
    return dict.fromkeys(fields, Grade(grade.by, passes, grade.reason))


def _fill_graded_fields(kit: Kit, entries: list[Entry], request: Request, *, is_table: bool) -> bool:
    names = list(dict.fromkeys(name for entry in entries for name in entry.grades))
    graded, file = [field.name for field in kit.graded_fields], str(request.files[0])
    if not graded and is_table and any(entry.grades and entry.attempt.source_pass is None for entry in entries):
        cause = f"{listed(names)} holds scores, or several verdicts for a reply, and {kit.ref} has no graded field"
        remedy = "Name one column of passes and fails, or none. Scores need a field with the rule `graded`."
        raise refusal(file, "--verdict", cause, remedy, "ambiguous")
    if not is_table:  # a log's scorers are named after the kit's fields already, and it may have more of them
        names = [name for name in names if name in graded]
    if not graded or not names:
        return False
    fields = {names[0]: graded[0]} if len(names) == len(graded) == 1 else {name: name for name in names}
    if unknown := [name for name in names if fields[name] not in graded]:
        cause = f"the source has verdicts on {listed(unknown)}, and {kit.ref} grades {listed(graded)}"
        raise refusal(file, "--verdict", cause, "Name each column after its field, or use `review`.", "ambiguous")
    for entry in entries:
        entry.attempt.grades = {fields[name]: entry.grades[name] for name in names if name in entry.grades} or None
        if is_table:
            entry.attempt.source_pass = None  # the kit's own `pass` says what a grade is worth
    return True


def agrees_with_options(settings: KitSettings, request: Request) -> bool:
    """Whether a kit's fields already are as --range, --pass and --better say."""
    scores, rules = request.scores, settings.rules
    lone = next(iter(rules.values())) if len(rules) == 1 else PASS_OR_FAIL
    for column in scores.columns:
        rule = rules.get(field_key((column,)), lone)
        mark = None if rule.pass_mark is None else float(rule.pass_mark)  # kit.yaml keeps a fraction as text
        actual = (tuple(map(float, rule.range or (0, 1))), mark, rule.better or "higher")
        stated = (scores.ranges.get(column), scores.pass_marks.get(column), scores.better.get(column))
        if any(wanted not in (None, found) for wanted, found in zip(stated, actual, strict=True)):
            return False
    return True


def _columns_by_field(columns: Columns, request: Request) -> dict[str, Sequence[str]]:
    """The columns of verdicts that each graded field is read from. An option that names any other is refused."""
    own = [columns.verdicts] if columns.verdicts else [[column] for column in columns.verdict]
    by_field = dict(zip(graded_names(columns), own, strict=True))
    known = [*by_field, *columns.verdict, *columns.verdicts]
    if unknown := [column for column in request.scores.columns if column not in known]:
        cause = f"--range, --pass or --better names {listed(unknown)}, which is not a column of verdicts"
        remedy = f"Name it with --verdict, or use one of {listed(by_field)}." if by_field else "Name it with --verdict."
        raise refusal(str(request.files[0]), "", cause, remedy, "missing")
    return by_field


def stated_rule(request: Request, names: Sequence[str]) -> RuleSettings:
    """Return the graded rule that --range, --pass and --better describe for a field, which may go by any of `names`."""
    scores, rule = request.scores, RuleSettings("graded")
    for name in names:
        rule.range = list(scores.ranges[name]) if name in scores.ranges else rule.range
        rule.pass_mark = scores.pass_marks.get(name, rule.pass_mark)
        rule.better = scores.better.get(name, rule.better)
    low, high = rule.range or (0, 1)
    if rule.pass_mark is not None and not float(low) <= float(rule.pass_mark) <= float(high):
        cause = f"the pass mark {rule.pass_mark} of {shown(names[0])} is outside its range"
        raise refusal("--pass", "", cause, f"Correct it, or give --range {shlex.quote(names[0])}=LOW:HIGH.")
    return rule


class LogScorers:
    """Matches a log's scorers to the graded fields of a new or existing kit."""

    def __init__(self, request: Request, settings: KitSettings | None) -> None:
        # `settings` are those of the kit or of --rules, and None if the rules are to come from the log.
        self._request = request
        self._settings = settings
        rules = settings.rules if settings else {}
        self._graded = {name: rule for name, rule in rules.items() if RULES[rule.rule].is_graded}
        deciding = [name for name, rule in self._graded.items() if not rule.range or rule.pass_mark is not None]
        candidates = list(self._graded) if len(rules) == 1 else deciding
        # The kit's field for the leading scorer's verdicts, if no field has that scorer's name.
        self._for_leader = candidates[0] if len(candidates) == 1 else None

    def stated_rule(self, field: str, leads: bool) -> RuleSettings:
        own = self._graded.get(field) or (self._graded.get(self._for_leader or "") if leads else None)
        return copy(own) if own else stated_rule(self._request, [field])

    def fields(self, run: SourceRun) -> dict[str, RuleSettings]:
        """Return a dict from graded field to rule, for a new kit.

        If the rules already exist, fit the run's grades to them instead, and return an empty dict.
        """
        file = str(self._request.files[0])
        if unknown := [name for name in self._request.scores.columns if name not in run.scorers]:
            cause = f"--range, --pass or --better names {listed(unknown)}, which is not one of this log's scorers"
            raise refusal(file, "", cause, suggestion(unknown[0], list(run.scorers)), "missing")
        if self._settings:
            self._fit_to_kit(run, file)
            return {}
        for index, (field, scorer) in enumerate(run.scorers.items()):
            if scorer.lacks_range:
                cause = (
                    f"the scorer {shown(field)} gave scores from {scorer.lowest:g} to {scorer.highest:g}, "
                    "and the log does not say what its scale is"
                )
                remedy = f"Give the lowest and the highest possible score, with --range {shlex.quote(field)}=LOW:HIGH."
                if index == 0:
                    raise refusal(file, "", cause, remedy, "ambiguous")
                run.notes.append(f"Left out a score: {cause}. {remedy}")
        return {
            field: found.rule for field, found in run.scorers.items() if not (found.lacks_range or found.is_summary)
        }

    def _fit_to_kit(self, run: SourceRun, file: str) -> None:
        for field in self._graded.keys() & run.scorers.keys():
            ours, theirs = self._graded[field].better or "higher", run.scorers[field].shown_better
            if theirs not in (None, ours):
                cause = f"a {theirs} {shown(field)} is better in this file, and a {ours} one in the kit"
                raise refusal(file, "", cause, "The scores cannot be compared. Add the file to a new kit.", "ambiguous")
        leader, target = next(iter(run.scorers), None), self._for_leader
        if leader is None or leader in self._graded or target in run.scorers:
            return
        if run.scorers[leader].is_summary and self._graded.keys() & run.scorers.keys():
            return
        if target:
            for entry in run.entries:
                entry.grades = {target if name == leader else name: grade for name, grade in entry.grades.items()}
        elif self._settings and len(self._graded) == len(self._settings.fields):
            cause = f"the log's verdicts are those of {shown(leader)}, and the kit grades {listed(self._graded)}"
            raise refusal(file, "--verdict", cause, "Name a scorer that the kit has, or use `review`.", "ambiguous")
