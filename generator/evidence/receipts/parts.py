"""Scoring a run part by part, and adding up the counts that its receipt records.

A part has all the attempts on a stretch of the kit's cases, so it can be scored without the others.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import asdict

from generator.evidence.kits.cases import Case
from generator.evidence.problems import refusal, shown
from generator.evidence.receipts.provenance import Terms
from generator.evidence.records.attempts import Attempt, Placed
from generator.evidence.records.receipts import ConfigurationCounts, Counts, Outcomes, Totals
from generator.evidence.records.values import Ratio
from generator.evidence.records.verdicts import NO_RESPONSE, OUTCOMES, SCHEMA_VALID, Verdict
from generator.evidence.scoring import scorer


class Scored(Struct, gc=False):
    attempt: Attempt
    verdict: Verdict
    decides: bool = True  # whether it is the attempt that counts for its configuration, case and repetition
    assessment: scorer.Assessment | None = None  # how the verdict was reached
    is_first_reply: bool = False  # among retried attempts, whether it is the first that a model answered


class CaseResults(NamedTuple):
    case: Case
    attempts: dict[str, list[Scored]]  # by configuration, for those that ran the case


class Part(NamedTuple):
    start: int  # the index in the kit of its first case
    cases: list[CaseResults]  # in the kit's order, including those with no attempt
    attempts: list[Scored]  # in the order in which they were recorded


def score_part(terms: Terms, attempts: Sequence[Placed], stretch: slice, file: str) -> Part:
    """Check and score the attempts on one slice, `stretch`, of the kit's cases."""
    terms.check_attempts(attempts, file)
    kit = terms.kit
    cases = {case.id: CaseResults(case, {}) for case in kit.ordered_cases[stretch]}
    scored = []
    assessed: dict[Hashable, scorer.Assessment] = {}  # repetitions and models often reply alike
    for attempt, place in attempts:
        if attempt.case_id not in cases:
            cause = f"case {shown(attempt.case_id)} belongs in another part of the receipt"
            raise refusal(file, place, cause, "Restore the receipt.", "changed")
        reply = scorer.reply_of(attempt)
        assessment = assessed.get(reply) or assessed.setdefault(reply, scorer.assess_attempt(kit, attempt))
        result = Scored(attempt, assessment.verdict, True, assessment)
        scored.append(result)
        cases[attempt.case_id].attempts.setdefault(attempt.configuration_id, []).append(result)
    retried = {(attempt.case_id, attempt.configuration_id) for attempt, _ in attempts if attempt.attempt > 1}
    for case_id, configuration in retried:
        _decide_cells(cases[case_id].attempts[configuration])
    return Part(stretch.start or 0, list(cases.values()), scored)


def _decide_cells(attempts: list[Scored]) -> None:
    """Mark the attempt that counts for each repetition: the first that is schema-valid, or else the last."""
    deciding: dict[int, Scored] = {}
    answered: set[int] = set()
    for result in sorted(attempts, key=lambda result: result.attempt.attempt):
        earlier = deciding.get(result.attempt.repetition)
        if earlier is None or not earlier.verdict.schema_pass:
            deciding[result.attempt.repetition] = result
        if result.verdict.outcome != "transport" and result.attempt.repetition not in answered:
            answered.add(result.attempt.repetition)
            result.is_first_reply = True
    for result in attempts:
        result.decides = deciding[result.attempt.repetition] is result


class ConfigurationTally(Struct):
    outcomes: Counter[str] = field(default_factory=Counter)
    cells: int = 0
    accepted: int = 0
    accepted_at_first: int = 0
    graders: set[str] = set()

    def add(self, other: "ConfigurationTally") -> None:
        self.outcomes.update(other.outcomes)
        self.cells += other.cells
        self.accepted += other.accepted
        self.accepted_at_first += other.accepted_at_first
        self.graders |= other.graders

    def counts(self, cells_in_grid: int) -> Counts:
        """The counts that a receipt records. `cells_in_grid` is the number of answers that were planned."""
        outcomes, attempts = self.outcomes, self.outcomes.total()
        completed = attempts - sum(outcomes[outcome] for outcome in NO_RESPONSE)
        schema_passes = sum(outcomes[outcome] for outcome in SCHEMA_VALID)
        return Counts(
            attempts=attempts,
            completed=completed,
            completed_parsed=schema_passes + outcomes["schema"],
            failed_transports=outcomes["transport"],
            missing_cells=cells_in_grid - self.cells,
            retries=attempts - self.cells,
            schema_pass=Ratio(schema_passes, completed),
            task_acceptance=Ratio(self.accepted, self.cells),
            first_attempt_acceptance=Ratio(self.accepted_at_first, self.cells),
            outcomes=Outcomes(**{outcome: outcomes[outcome] for outcome in OUTCOMES}),
        )


class Tally(Struct):
    """Running counts of one or more parts, from which a receipt's totals are made."""

    configurations: dict[str, ConfigurationTally] = {}  # in order of first appearance
    attempted_cases: list[str] = []
    highest_repetition: int = 0

    @classmethod
    def of(cls, part: Part, *, skips_failed_requests: bool = True) -> "Tally":
        """Count the outcomes of one part's attempts, for each model.

        With `skips_failed_requests`, a right reply that follows only failed requests still counts as right at the
        first attempt. Before format 3 it did not.
        """
        configurations: dict[str, ConfigurationTally] = {}
        for result in part.attempts:
            attempt, verdict = result.attempt, result.verdict
            if (tally := configurations.get(attempt.configuration_id)) is None:
                tally = configurations[attempt.configuration_id] = ConfigurationTally()
            tally.outcomes[verdict.outcome] += 1
            if verdict.graded_by:
                tally.graders.update(verdict.graded_by)
            if result.decides:
                tally.cells += 1
                if verdict.outcome == "accepted":
                    tally.accepted += 1
                    tally.accepted_at_first += attempt.attempt == 1 or (skips_failed_requests and result.is_first_reply)
        attempted = [results.case.id for results in part.cases if results.attempts]
        return cls(configurations, attempted, max([result.attempt.repetition for result in part.attempts], default=0))

    def add(self, other: "Tally") -> None:
        for name, tally in other.configurations.items():
            self.configurations.setdefault(name, ConfigurationTally()).add(tally)
        self.attempted_cases += other.attempted_cases
        self.highest_repetition = max(self.highest_repetition, other.highest_repetition)

    def totals(self, terms: Terms, file: str) -> Totals:
        """The totals of the whole run, once every part is added."""
        usual = terms.planned_repetitions or self.highest_repetition
        cells_in_grid = sum(terms.repetitions_by_case.get(case_id, usual) for case_id in terms.kit.cases)
        pooled, configurations = ConfigurationTally(), []
        for name in terms.configuration_ids(self.configurations, file):
            tally = self.configurations[name]
            pooled.add(tally)
            graded_by = [grader.name for grader in terms.graders.values() if grader.id in tally.graders]
            counts = asdict(tally.counts(cells_in_grid))
            configurations.append(ConfigurationCounts(**counts, id=name, graded_by=graded_by))
        counts = asdict(pooled.counts(cells_in_grid * len(configurations)))
        return Totals(**counts, cost_per_accepted="unavailable", configurations=configurations)

    def inputs(self, terms: Terms) -> dict[str, str]:
        digests = terms.kit.input_digests
        return {case_id: digests[case_id] for case_id in self.attempted_cases}
