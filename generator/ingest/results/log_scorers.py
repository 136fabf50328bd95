"""Matching a log's scorers to a kit's graded fields, and to what --range, --pass and --better say."""

import shlex
from copy import copy

from generator.evidence.problems import listed, refusal, shown, suggestion
from generator.evidence.records.kits import KitSettings, RuleSettings
from generator.evidence.scoring.rules import RULES
from generator.ingest.results.grades import stated_rule
from generator.ingest.results.request import Request
from generator.ingest.runs.run import SourceRun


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
        """The graded fields of a new kit. If the rules are given, the run's grades are fitted to them instead."""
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
