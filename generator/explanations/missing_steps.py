"""The `unwrap` steps that a kit lacks, and that would change many of a run's outcomes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from generator.evidence.formats import conventions_of
from generator.evidence.kits.kit import Kit
from generator.evidence.problems import Refused
from generator.evidence.receipts.parts import Part, Scored
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.kits import UNWRAP_STEPS, UnwrapStep
from generator.evidence.records.receipts import Totals
from generator.evidence.records.values import Ratio
from generator.evidence.records.verdicts import OUTCOMES, Outcome
from generator.evidence.scoring.scorer import score_attempt
from generator.evidence.scoring.unwrap import THINK_TAG

_Steps = tuple[UnwrapStep, ...]
Changes = Counter[tuple[str, _Steps]]  # how many outcomes of a configuration these steps would change


class MissingSteps(NamedTuple):
    steps: list[UnwrapStep]  # that the kit lacks
    unwrap: list[UnwrapStep]  # the missing steps together with the kit's own
    changed: dict[str, Ratio]  # of a configuration's attempts, wherever that is more than a tenth
    needs_format_2: bool


class StepTrial:
    """Tests whether adding `unwrap` steps to a kit, such as removing code fences, would change a run's outcomes."""

    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._variants: dict[_Steps, Kit] = {}
        self._changed: dict[str, Counter[_Steps]] = defaultdict(Counter)

    def changes_in(self, part: Part) -> Changes:
        output = self._kit.settings.output
        changes: Changes = Counter()
        if output == "tool_calls" or self._kit.is_all_graded:
            return changes
        for result in part.attempts:
            may_be_wrapped = result.verdict.outcome == "parse" or result.verdict.unwrapped or result.attempt.tool_calls
            if output == "json" and not may_be_wrapped:
                continue  # no step changes a reply that is bare JSON
            if steps := self._steps_that_change(result):
                changes[result.attempt.configuration_id, steps] += 1
        return changes

    def add(self, changes: Changes) -> None:
        for (configuration, steps), count in changes.items():
            self._changed[configuration][steps] += count

    def result(self, totals: Totals) -> MissingSteps | None:
        shares = {own.id: Ratio(self._changed[own.id].total(), own.attempts) for own in totals.configurations}
        changed = {name: share for name, share in shares.items() if share.count * 10 > share.of}
        if not changed:
            return None
        wanted = {step for name in changed for steps in self._changed[name] for step in steps}
        settings = self._kit.settings
        unwrap = [step for step in UNWRAP_STEPS if step in wanted or step in settings.unwrap]
        return MissingSteps([step for step in unwrap if step in wanted], unwrap, changed, settings.format == 1)

    def _steps_that_change(self, result: Scored) -> _Steps:
        """Return the first set of extra `unwrap` steps that improves this reply's outcome, or () if none does.

        The step `reasoning`, when tried alone, also counts if it makes the outcome worse.
        """
        before = result.verdict.outcome
        for steps in self._likely_steps(result.attempt, before):
            with suppress(Refused):  # a kit's own check may not expect what the step gives it
                after = score_attempt(self._with(steps), result.attempt).outcome
                if OUTCOMES.index(after) < OUTCOMES.index(before) or (after != before and steps == ("reasoning",)):
                    return steps
        return ()

    def _likely_steps(self, attempt: Attempt, outcome: Outcome) -> Iterator[_Steps]:
        """Yield the sets of extra `unwrap` steps that are worth trying on a reply, smallest first."""
        settings, text = self._kit.settings, attempt.output or ""
        steps: _Steps = ()
        if attempt.tool_calls and "tool_call" not in settings.unwrap:
            steps = ("tool_call",)
        elif "reasoning" not in settings.unwrap and THINK_TAG.search(text):
            steps = ("reasoning",)
        if steps:
            yield steps
        if outcome != "accepted" and "fence" not in settings.unwrap and ("```" in text or "~~~" in text):
            yield (*steps, "fence")
        if outcome == "parse" and settings.output == "json" and "prose" not in settings.unwrap and "{" in text:
            yield (*steps, "prose")

    def _with(self, steps: _Steps) -> Kit:
        if steps not in self._variants:
            settings = replace(self._kit.settings, unwrap=[*self._kit.settings.unwrap, *steps])
            self._variants[steps] = replace(self._kit, settings=settings, conventions=conventions_of(settings))
        return self._variants[steps]
