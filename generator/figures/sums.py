"""Subtotals of a run. A run is verified in chunks of cases, called parts, and its figures come from their sums."""

from array import array
from collections import Counter
from functools import lru_cache, reduce
from operator import add

from msgspec import Struct, field

from generator.evidence.kits.kit import Kit, answer_as_json
from generator.evidence.receipts.parts import CaseResults, Part, Scored
from generator.evidence.records.verdicts import NO_RESPONSE, Verdict
from generator.evidence.scoring.scorer import is_cut_off
from generator.figures.cells import NOT_RUN, Cells, cells_of
from generator.figures.cost import Spending
from generator.figures.credit import NO_CREDIT, Credit, MissedLabel, credit_of, gives_credit

_UNDECIDED_KEPT = 3
_ENDING = 80  # characters of an undecided reply

WrongAnswer = dict[str, str]  # each failed field's answer, as JSON
_KnownCredit = dict[tuple[Verdict, int], Credit]  # answers that went alike share one record
_NO_CREDITS = NO_CREDIT, NO_CREDIT


class ConfigurationSums(Struct):
    """One model's subtotals over some of a run's cases. Every field supports `+=`, so that they can be merged."""

    cells: list[Cells] = []  # one for each case
    credits: list[Credit] = []  # one for each case, as the figures count them
    earned: list[Credit] = []  # one for each case, from the replies alone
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
    missed_labels: list[MissedLabel] = []
    undecided_labels: Counter[tuple[str, str]] = field(default_factory=Counter)  # field, expected
    undecided: list[tuple[str, str, str]] = []  # a few undecided replies from each part, as in `Detail`
    source_differs_on: list[str] = []  # a case's ID, once for each cell

    @classmethod
    def not_run(cls, cases: int) -> "ConfigurationSums":
        return cls([NOT_RUN] * cases, [NO_CREDIT] * cases, [NO_CREDIT] * cases)

    def add(self, other: "ConfigurationSums") -> None:
        for name in self.__struct_fields__:
            total = getattr(self, name)
            total += getattr(other, name)  # in place, where it is a list or a Counter
            setattr(self, name, total)


class Sums(Struct):
    """The subtotals of every model over one or more chunks of a run's cases."""

    configurations: dict[str, ConfigurationSums]  # a part's sums have only those with an attempt in it
    cases: int = 0
    same_wrong_answer: dict[str, WrongAnswer] = {}  # by case

    def add(self, other: "Sums") -> None:
        for name, sums in self.configurations.items():
            sums.add(other.configurations.get(name) or ConfigurationSums.not_run(other.cases))
        self.cases += other.cases
        self.same_wrong_answer |= other.same_wrong_answer


class Summer:
    """A callable that takes one chunk of a run's scored cases and returns each model's subtotals for it."""

    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._normal_stops = kit.conventions.normal_stops
        self._labels = kit.expected_labels
        self._gives_credit = gives_credit(kit)
        self._counts_failures = counts_failed_requests(kit)
        self._nothing = credit_of(kit, Verdict("transport", scores=(None,) * len(kit.graded_fields)), 0)
        self._label_names = [field.name for field in kit.label_fields]

    def __call__(self, part: Part) -> Sums:
        attempts: dict[str, list[Scored]] = {name: [] for results in part.cases for name in results.attempts}
        sums = Sums({name: ConfigurationSums() for name in attempts}, len(part.cases))
        known: _KnownCredit = {}
        for results in part.cases:
            cells = cells_of(results, self._normal_stops)
            credits = self._credits(results, known) if self._gives_credit else {}
            for name, own in sums.configurations.items():
                own.cells.append(cells.get(name, NOT_RUN))
                counted, earned = credits.get(name, _NO_CREDITS)
                own.credits.append(counted)
                own.earned.append(earned)
            for name, found in results.attempts.items():
                attempts[name] += found
                for result in found:
                    if result.verdict.outcome != "accepted":
                        self._add_failure(sums.configurations[name], result)
            if answer := _same_wrong_answer(results, cells):
                sums.same_wrong_answer[results.case.id] = answer
        for name, own in sums.configurations.items():
            own.spending = Spending.of(attempts[name])
            self._add_replies(own, attempts[name])
            self._add_deciding(own, [result for result in attempts[name] if result.decides])
        return sums

    def _credits(self, results: CaseResults, known: _KnownCredit) -> dict[str, tuple[Credit, Credit]]:
        """Return a dict from model ID to two totals of its partial credit on one case.

        The first is what the figures use, and the second leaves out failed requests. They differ only before format 3.
        """
        verdicts = {result.verdict for found in results.attempts.values() for result in found}
        # Only the answers to a case tell how many parts it has.
        asked = max([verdict.parts.of for verdict in verdicts if verdict.parts], default=0)
        for verdict in verdicts:
            if (verdict, asked) not in known:
                known[verdict, asked] = credit_of(self._kit, verdict, asked)
        credits = {}
        for name, found in results.attempts.items():
            each = [result.verdict for result in found if result.decides]
            replies = [known[one, asked] for one in each if one.outcome != "transport"]
            counted = earned = _total(self._nothing, *replies)
            if self._counts_failures and len(replies) < len(each):
                counted = _total(*[known[one, asked] for one in each])
            credits[name] = counted, earned
        return credits

    def _add_failure(self, sums: ConfigurationSums, result: Scored) -> None:
        """Add an attempt that was wrong, undecided or a failed request to `sums`."""
        verdict, case_id, labels = result.verdict, result.attempt.case_id, self._labels
        if result.decides and self._kit.parser.marked_keys:
            self._add_undecided(sums, result)
        if verdict.needs_review:
            sums.needs_review += 1
        for name, answered in zip(verdict.failed_fields, verdict.wrong_answers, strict=True):
            sums.field_failures[name] += 1
            if name in labels:
                sums.confusions[name, labels[name][case_id], answered] += 1
                if result.decides and name in self._label_names:
                    sums.missed_labels.append((name, labels[name][case_id], answered, case_id))
        if result.decides and not verdict.schema_pass and (self._counts_failures or verdict.outcome != "transport"):
            for name in self._label_names:
                sums.missed_labels.append((name, labels[name][case_id], None, case_id))

    def _add_undecided(self, sums: ConfigurationSums, result: Scored) -> None:
        kit, attempt = self._kit, result.attempt
        fields = [field for name in result.verdict.ungraded_fields if (field := kit.fields_by_name[name]).reads_reply]
        labelled = [field.name for field in fields if field.name in self._labels]
        sums.undecided_labels.update([(name, self._labels[name][attempt.case_id]) for name in labelled])
        if fields and result.verdict.outcome == "ungraded" and len(sums.undecided) < _UNDECIDED_KEPT:
            key = answer_as_json(fields[0].pick(kit.cases[attempt.case_id].expected))
            parsed = kit.parser.parse(attempt.output or "", attempt.tool_calls)
            marked = (parsed.marked or {}).get(fields[0].path[0])
            # Marked answers may conflict, and the last one alone would then look like a plain match or miss.
            answers = list(dict.fromkeys(marked.answers)) if marked else []
            answer = " … ".join(answers) if len(answers) > 1 else fields[0].pick(parsed.value)
            sums.undecided.append((attempt.case_id, key, answer if len(answer) <= _ENDING else f"…{answer[-_ENDING:]}"))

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
        if unwraps(self._kit):
            bare = [result for result in attempts if result.verdict.parsed and not result.verdict.unwrapped]
            sums.bare += len(bare)
            sums.accepted_bare += sum(result.decides and result.verdict.outcome == "accepted" for result in bare)

    def _add_deciding(self, sums: ConfigurationSums, deciding: list[Scored]) -> None:
        verdicts = Counter([result.verdict for result in deciding])
        if self._kit.graded_fields or any(verdict.graded_by for verdict in verdicts):
            self._add_graders(sums, deciding)
        for verdict, cells in verdicts.items():
            for name in verdict.ungraded_fields:
                sums.ungraded_fields[name] += cells
        for result in deciding:
            attempt = result.attempt
            if attempt.altered:
                sums.valid_but_altered += result.verdict.schema_pass
            if attempt.source_pass is not None and attempt.source_pass != (result.verdict.outcome == "accepted"):
                sums.source_differs_on.append(attempt.case_id)

    def _add_graders(self, sums: ConfigurationSums, deciding: list[Scored]) -> None:
        sums.graders.update(
            (self._kit.cases[result.attempt.case_id].class_name, name, grade.by)
            for result in deciding
            for name, grade in (result.attempt.grades or {}).items()
            if grade.by in result.verdict.graded_by or name not in self._kit.deciding
        )


def counts_failed_requests(kit: Kit) -> bool:
    """Whether a failed request counts as an answer with no credit. It does in kit formats 1 and 2, which are frozen."""
    return kit.settings.format < 3


def unwraps(kit: Kit) -> bool:
    """Whether the kit takes an answer out of a code fence or out of prose."""
    return not {"fence", "prose"}.isdisjoint(kit.settings.unwrap)


def _same_wrong_answer(results: CaseResults, cells: dict[str, Cells]) -> WrongAnswer | None:
    """Return the wrong answer that every model gave to this case, if they all gave the same schema-valid one.

    Such agreement suggests that the expected answer is itself mistaken.
    """
    if any(found.accepted or found.ungraded for found in cells.values()):
        return None
    wrong = [result for found in results.attempts.values() for result in found if result.decides]
    wrong = [result for result in wrong if result.verdict.schema_pass and not result.verdict.graded_by]
    if len(wrong) < 2 or len({result.attempt.configuration_id for result in wrong}) < len(cells):
        return None
    answers = {(result.verdict.failed_fields, result.verdict.wrong_answers) for result in wrong}
    return dict(zip(*answers.pop(), strict=True)) if len(answers) == 1 else None


@lru_cache(4096)
def _total(*credits: Credit) -> Credit:
    """The sum of credits. It is cached because most cases earn the same few, and adding them is slow."""
    return reduce(add, credits)
