"""The counts that a receipt records, added up part by part."""

from collections import Counter

from msgspec import Struct, field
from msgspec.structs import asdict

from generator.evidence.receipts.parts import Part
from generator.evidence.receipts.provenance import Terms
from generator.evidence.records.receipts import ConfigurationCounts, Counts, Outcomes, Totals
from generator.evidence.records.values import Ratio
from generator.evidence.records.verdicts import NO_RESPONSE, OUTCOMES, SCHEMA_VALID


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
        """`cells_in_grid` is how many cells there would be if no row were missing."""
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
    """What the totals need of one part, or of several."""

    configurations: dict[str, ConfigurationTally] = {}  # in order of first appearance
    attempted_cases: list[str] = []
    highest_repetition: int = 0

    @classmethod
    def of(cls, part: Part) -> "Tally":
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
                    tally.accepted_at_first += attempt.attempt == 1
        attempted = [results.case.id for results in part.cases if results.attempts]
        return cls(configurations, attempted, max([result.attempt.repetition for result in part.attempts], default=0))

    def add(self, other: "Tally") -> None:
        for name, tally in other.configurations.items():
            self.configurations.setdefault(name, ConfigurationTally()).add(tally)
        self.attempted_cases += other.attempted_cases
        self.highest_repetition = max(self.highest_repetition, other.highest_repetition)

    def totals(self, terms: Terms, file: str) -> Totals:
        """Of the whole run, once every part is added."""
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
