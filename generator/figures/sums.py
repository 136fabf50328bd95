"""What the readout needs of one part of a run. Sums are small, and those of all the parts add up to the run's."""

from array import array
from collections import Counter
from fractions import Fraction

from msgspec import Struct, field

from generator.evidence.kits.kit import Kit
from generator.evidence.receipts.parts import CaseResults, Part, Scored
from generator.evidence.records.receipts import Receipt
from generator.evidence.records.values import Ratio
from generator.evidence.records.verdicts import NO_RESPONSE, SetCounts
from generator.evidence.scoring.scorer import answer_as_json, is_cut_off
from generator.figures import metrics
from generator.figures.cells import NOT_RUN, Cells, cells_of
from generator.figures.cost import Spending

WrongAnswer = dict[str, str]  # each failed field's answer, as JSON


class ConfigurationSums(Struct):
    """Every member adds with `+=`."""

    cells: list[Cells] = []  # one for each case
    spending: Spending = field(default_factory=Spending)

    # Over all attempts
    latencies: "array[float]" = field(default_factory=lambda: array("d"))
    timeouts: int = 0
    stated_endings: int = 0
    unfinished: int = 0
    bare: int = 0  # replies that parsed with no `fence` or `prose`
    matches_differ: int = 0
    needs_review: int = 0
    field_failures: Counter[str] = field(default_factory=Counter)
    confusions: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # field, expected, answered
    served: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)  # model, provider

    # Over the attempts that decide cells
    valid_but_cut_off: int = 0  # `valid`: it passed the schema
    valid_but_altered: int = 0
    graders: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # class, field, the grader's ID
    ungraded_fields: Counter[str] = field(default_factory=Counter)
    accepted_bare: int = 0
    set_hits: Counter[str] = field(default_factory=Counter)
    set_extras: Counter[str] = field(default_factory=Counter)
    set_misses: Counter[str] = field(default_factory=Counter)
    score: Fraction = Fraction()
    with_score: int = 0
    parts: Ratio = field(default_factory=lambda: Ratio(0, 0))
    missed_labels: Counter[tuple[str, str, str | None]] = field(default_factory=Counter)  # as `confusions`
    with_source_verdict: int = 0
    source_accepted: int = 0
    source_differs_on: list[str] = []  # a case's ID, once for each cell

    def add(self, other: "ConfigurationSums") -> None:
        for name in self.__struct_fields__:
            total = getattr(self, name)
            total += getattr(other, name)  # in place, where it is a list or a Counter
            setattr(self, name, total)

    def sets(self, kit: Kit) -> dict[str, SetCounts]:
        names = [field.name for field in kit.set_fields]
        return {name: SetCounts(self.set_hits[name], self.set_extras[name], self.set_misses[name]) for name in names}


class Sums(Struct):
    configurations: dict[str, ConfigurationSums]  # of a part, only those that have an attempt in it
    cases: int = 0
    same_wrong_answer: dict[str, WrongAnswer] = {}  # by case

    def add(self, other: "Sums") -> None:
        for name, sums in self.configurations.items():
            sums.add(other.configurations.get(name) or ConfigurationSums([NOT_RUN] * other.cases))
        self.cases += other.cases
        self.same_wrong_answer |= other.same_wrong_answer


class Summer:
    """Makes the sums of each part of one receipt."""

    def __init__(self, receipt: Receipt | None, kit: Kit) -> None:
        self._kit = kit
        self._normal_stops = kit.conventions.normal_stops
        self._set_names = [field.name for field in kit.set_fields]
        self._enumerated = {field.name: field for field in kit.enumerated_fields}
        self._may_have_parts = any(field.may_have_parts and not field.key_lists_checks for field in kit.fields)
        self._label_names = [field.name for field in kit.label_fields]

    def __call__(self, part: Part) -> Sums:
        attempts: dict[str, list[Scored]] = {name: [] for results in part.cases for name in results.attempts}
        sums = Sums({name: ConfigurationSums() for name in attempts}, len(part.cases))
        for results in part.cases:
            cells = cells_of(results, self._normal_stops)
            for name, own in sums.configurations.items():
                own.cells.append(cells.get(name, NOT_RUN))
            labels = {
                name: answer_as_json(field.pick(results.case.expected)) for name, field in self._enumerated.items()
            }
            for name, found in results.attempts.items():
                attempts[name] += found
                for result in found:
                    if result.verdict.outcome != "accepted":
                        self._add_failure(sums.configurations[name], result, labels)
            if self._may_have_parts:
                _add_unjudged_parts(sums, results)
            if answer := _same_wrong_answer(results, cells):
                sums.same_wrong_answer[results.case.id] = answer
        for name, own in sums.configurations.items():
            own.spending = Spending.of(attempts[name])
            self._add_replies(own, attempts[name])
            self._add_credit(own, [result for result in attempts[name] if result.decides])
        return sums

    def _add_failure(self, sums: ConfigurationSums, result: Scored, labels: dict[str, str]) -> None:
        """`labels` are the case's expected answers, for the fields whose values the schema lists."""
        verdict = result.verdict
        if verdict.needs_review:
            sums.needs_review += 1
        for name, answered in zip(verdict.failed_fields, verdict.wrong_answers, strict=True):
            sums.field_failures[name] += 1
            if name in labels:
                sums.confusions[name, labels[name], answered] += 1
                if result.decides and name in self._label_names:
                    sums.missed_labels[name, labels[name], answered] += 1
        if result.decides and not verdict.schema_pass:
            for name in self._label_names:
                sums.missed_labels[name, labels[name], None] += 1

    def _add_replies(self, sums: ConfigurationSums, attempts: list[Scored]) -> None:
        sums.served.update([(result.attempt.served_model, result.attempt.provider) for result in attempts])
        for result in attempts:
            attempt, verdict = result.attempt, result.verdict
            if verdict.outcome == "transport":
                sums.timeouts += attempt.transport_status == "timeout"
                continue
            if attempt.latency_ms is not None and verdict.outcome not in NO_RESPONSE:
                sums.latencies.append(attempt.latency_ms)
            if attempt.finish_reason is not None or attempt.refusal is not None:
                cut_off = not attempt.refusal and is_cut_off(self._kit, attempt)
                sums.stated_endings += 1
                if cut_off or attempt.refusal:
                    sums.unfinished += 1
                    sums.valid_but_cut_off += cut_off and result.decides and verdict.schema_pass
            if verdict.matches_differ:
                sums.matches_differ += 1
        if metrics.unwraps(self._kit):
            bare = [result for result in attempts if result.verdict.parsed and not result.verdict.unwrapped]
            sums.bare += len(bare)
            sums.accepted_bare += sum(result.decides and result.verdict.outcome == "accepted" for result in bare)

    def _add_credit(self, sums: ConfigurationSums, deciding: list[Scored]) -> None:
        verdicts = Counter([result.verdict for result in deciding])
        if any(verdict.graded_by for verdict in verdicts):
            self._add_graders(sums, deciding)
        for verdict, cells in verdicts.items():
            for name in verdict.ungraded_fields:
                sums.ungraded_fields[name] += cells
            for name, counts in zip(self._set_names, verdict.sets, strict=False):
                sums.set_hits[name] += cells * counts.hits
                sums.set_extras[name] += cells * counts.extras
                sums.set_misses[name] += cells * counts.misses
            if verdict.score is not None:
                sums.score += cells * verdict.score
                sums.with_score += cells
            if verdict.parts is not None:
                sums.parts += Ratio(cells * verdict.parts.count, cells * verdict.parts.of)
        for result in deciding:
            attempt = result.attempt
            if attempt.altered:
                sums.valid_but_altered += result.verdict.schema_pass
            if attempt.source_pass is not None:
                sums.with_source_verdict += 1
                sums.source_accepted += attempt.source_pass
                if attempt.source_pass != (result.verdict.outcome == "accepted"):
                    sums.source_differs_on.append(attempt.case_id)

    def _add_graders(self, sums: ConfigurationSums, deciding: list[Scored]) -> None:
        sums.graders.update(
            (self._kit.cases[result.attempt.case_id].class_name, name, grade.by)
            for result in deciding
            for name, grade in (result.attempt.grades or {}).items()
            if grade.by in result.verdict.graded_by
        )


def _add_unjudged_parts(sums: Sums, results: CaseResults) -> None:
    """A cell that failed before it was judged held none of its parts. Only the case's other attempts tell how many."""
    every = [result for found in results.attempts.values() for result in found]
    asked = max((result.verdict.parts.of for result in every if result.verdict.parts), default=0)
    for result in every:
        if asked and result.decides and not result.verdict.schema_pass:
            counted = result.verdict.parts.of if result.verdict.parts else 0
            sums.configurations[result.attempt.configuration_id].parts += Ratio(0, asked - counted)


def _same_wrong_answer(results: CaseResults, cells: dict[str, Cells]) -> WrongAnswer | None:
    """The answer, if each configuration that ran the case gave a schema-valid one, and all were alike and wrong."""
    if any(found.accepted or found.ungraded for found in cells.values()):
        return None
    wrong = [result for found in results.attempts.values() for result in found if result.decides]
    wrong = [result for result in wrong if result.verdict.schema_pass and not result.verdict.graded_by]
    if len(wrong) < 2 or len({result.attempt.configuration_id for result in wrong}) < len(cells):
        return None
    answers = {(result.verdict.failed_fields, result.verdict.wrong_answers) for result in wrong}
    return dict(zip(*answers.pop(), strict=True)) if len(answers) == 1 else None
