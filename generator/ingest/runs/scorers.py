"""A harness's scorers as graded fields.

One scorer leads: it alone can make an answer right or wrong, so that our headline is the harness's. The others are
scores, which have a pass mark only where the harness states one.
A scale belongs to a scorer, so it is worked out from all that scorer's values together.
"""

import re
import shlex
from collections.abc import Callable, Sequence

from generator.evidence.problems import Refused, listed, refusal, shown, suggestion
from generator.evidence.records.attempts import Grade
from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.manifests import Grader
from generator.ingest.columns.verdicts import names_harm
from generator.ingest.harnesses import mirrors
from generator.ingest.harnesses.log import Judgement, Log, Record
from generator.ingest.runs.run import Entry, Scorer

# Given a field's name and whether it leads, what the user's options or the kit say about it.
StatedRule = Callable[[str, bool], RuleSettings]

_MIXED = "verdict"  # the leading field, where a suite's tasks lead with different scorers


class Grading:
    """The scorers of one run's logs."""

    def __init__(self, logs: list[Log], wanted: Sequence[str], stated: StatedRule) -> None:
        # `wanted` are the scorers that --verdict names. The first of them leads.
        logs = [log for log in logs if log.records]
        self.leaders = {log.file: _leader(log, wanted) for log in logs}
        names = {_field_name(leader) for leader in self.leaders.values() if leader}
        self._leading = names.pop() if len(names) == 1 else _MIXED
        self._logs = logs
        self._graders: dict[str, Grader] = {}
        found: dict[str, list[tuple[Log, str]]] = {self._leading: []} if any(self.leaders.values()) else {}
        for log in logs:
            for name in _scorers_of(log):
                found.setdefault(self._field(log, name), []).append((log, name))
        self.scorers = {
            field: _scorer(uses, stated(field, field == self._leading), leads=field == self._leading)
            for field, uses in found.items()
        }

    @property
    def graders(self) -> list[Grader]:
        return list(self._graders.values())

    @property
    def headline(self) -> str | None:
        """The figure that is closest to the harness's own, or None for the share of answers that are right."""
        leader = self.scorers.get(self._leading)
        if leader and (leader.has_partial_scores or leader.rule.range):
            return f"score-{self._leading}"
        headlines = {log.headline for log in self._logs}
        return headlines.pop() if len(headlines) == 1 else None

    def grade(self, entry: Entry, log: Log, record: Record) -> None:
        """Give a record's last attempt its grades, and its `source_pass`."""
        for name, judgement in record.judgements.items():
            field = self._field(log, name)
            is_verdict = self.scorers[field].is_pass_or_fail
            if is_verdict and field == self._leading:
                entry.attempt.source_pass = judgement.score == 1
            if entry.attempt.transport_status == "ok":  # otherwise the harness graded the text of an error
                entry.grades[field] = self._grade_of(judgement, is_verdict)

    def refuse_if_none_leads(self) -> None:
        for log in self._logs:
            if self.leaders[log.file] is None and (names := _scorers_of(log)):
                raise _several_scorers(log, names)

    def notes(self) -> list[str]:
        notes = []
        for log in self._logs:
            leader = self.leaders[log.file]
            others = listed([_field_name(name) for name in _scorers_of(log) if name != leader], 12)
            if _with_marks(log):
                continue
            if others and leader:
                notes.append(f"The leading scorer is {shown(_field_name(leader))}. --verdict takes another: {others}.")
            elif others:
                notes.append(f"{log.file} has scorers that disagree, {others}. --verdict names the one to take.")
        return list(dict.fromkeys(notes))

    def _field(self, log: Log, scorer: str) -> str:
        if scorer == self.leaders[log.file]:
            return self._leading
        field = _field_name(scorer)  # Inspect has a scorer called `answer`, as the field of a recomputed rule is
        return f"{field}_scorer" if field in (self._leading, mirrors.FIELD) else field

    def _grade_of(self, judgement: Judgement, is_verdict: bool) -> Grade:
        name, score = judgement.grader_name, judgement.score
        grader = self._graders.setdefault(name, Grader(f"source-{len(self._graders) + 1}", judgement.grader_kind, name))
        return Grade(grader.id, bool(score) if is_verdict and score in (0, 1) else _plain(score), judgement.reason)


def _field_name(scorer: str) -> str:
    """A name that can stand in a URL and a command: lm-eval's `acc,none` is `acc`, and `tests,All` is `tests_All`."""
    return re.sub(r"[^\w-]+", "_", scorer.removesuffix(",none")).strip("_") or "score"


def _scorer(uses: list[tuple[Log, str]], rule: RuleSettings, *, leads: bool) -> Scorer:
    """Work out a scorer's graded field from its scores and from `rule`, which holds what the user's options say.

    `uses` pairs each log with the scorer's name in that log.
    """
    scores = {
        record.judgements[name].score for log, name in uses for record in log.records if name in record.judgements
    }
    scales = [log.scales[name] for log, name in uses if name in log.scales]
    marks = {scale.pass_mark for scale in scales}
    directions = {"lower" if scale.lower_is_better else "higher" for scale in scales if scale.shows_direction}
    if len(marks) > 1 or len(directions) > 1:
        log, name = uses[-1]
        cause = f"the files differ in the threshold or the direction of {shown(name)}"
        raise refusal(log.file, "", cause, "Add each file as a run of its own.", "ambiguous")
    if rule.pass_mark is None and (mark := next(iter(marks), None)) is not None:
        rule.pass_mark = _plain(mark)
    if rule.better is None and any(scale.lower_is_better for scale in scales):
        rule.better = "lower"
    elif rule.better is None and directions and any(names_harm(name) for _, name in uses):
        rule.better = "higher"  # stated, so that pages say it: a toxicity of 0.9 would read as bad
    lowest, highest = _plain(min(scores, default=0.0)), _plain(max(scores, default=1.0))
    is_share = lowest >= 0 and highest <= 1
    says_right_or_wrong = scores <= {0, 1} or (is_share and any(scale.has_partial_credit for scale in scales))
    is_unstated = not rule.range and not rule.scale and rule.pass_mark is None and rule.better != "lower"
    is_summary = any(name == log.main_scorer and _with_marks(log) for log, name in uses)
    if leads and says_right_or_wrong and is_unstated:
        return Scorer(RuleSettings("graded"), lowest, highest, True, not scores <= {0, 1}, is_summary)
    if is_share and not rule.range:
        rule.range = [0, 1]
    return Scorer(rule, lowest, highest, is_summary=is_summary, shown_better=next(iter(directions), None))


def _plain(score: float) -> int | float:
    return int(score) if score.is_integer() and abs(score) < 1e15 else score


def _leader(log: Log, wanted: Sequence[str]) -> str | None:
    """Return the name of the scorer that decides right and wrong in a log, preferring the user's choice (`wanted`).

    None if the log has no scores, or names no main scorer and has several that disagree.
    """
    names = _scorers_of(log)
    if chosen := [_named(log, name, names) for name in wanted]:
        return chosen[0]
    if log.main_scorer:
        return log.main_scorer
    shares = [name for name in names if all(0 <= _score(record, name) <= 1 for record in log.records)]
    return _if_unanimous(log, shares or names)


def _named(log: Log, wanted: str, names: list[str]) -> str:
    exact = [name for name in names if wanted in (name, _field_name(name))]
    matches = exact or [name for name in names if wanted in name.split(",")]
    if not matches:
        cause = f"this log has no verdicts by {shown(wanted)}"
        raise refusal(log.file, "", cause, suggestion(wanted, names), "missing")
    if not _if_unanimous(log, matches):
        raise _several_scorers(log, matches)
    return matches[0]


def _scorers_of(log: Log) -> list[str]:
    """The names of a log's scorers, including one with a pass mark that never gave a score."""
    return list(dict.fromkeys([*_with_marks(log), *(name for record in log.records for name in record.judgements)]))


def _with_marks(log: Log) -> list[str]:
    return [name for name, scale in log.scales.items() if scale.pass_mark is not None]


def _if_unanimous(log: Log, names: list[str]) -> str | None:
    """The first of the scorers, if they all give each reply the same score."""
    agree = all(len({_score(record, name) for name in names}) <= 1 for record in log.records)
    return names[0] if names and agree else None


def _score(record: Record, scorer: str) -> float:
    return record.judgements[scorer].score if scorer in record.judgements else 0


def _several_scorers(log: Log, names: list[str]) -> Refused:
    counts = [f"{shown(name)} passes {sum(_score(record, name) == 1 for record in log.records):,}" for name in names]
    cause = f"this log has several scorers or filters, which disagree: {', '.join(counts)}"
    return refusal(log.file, "", cause, f"Name the one to lead, like --verdict {shlex.quote(names[0])}", "ambiguous")
