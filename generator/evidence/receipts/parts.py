"""A run is a stream of parts. Each has all the attempts on a stretch of the kit's cases, so it is scored alone."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from msgspec import Struct

from generator.evidence.kits.cases import Case
from generator.evidence.problems import refusal, shown
from generator.evidence.receipts.provenance import Terms
from generator.evidence.receipts.rows import Placed
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.verdicts import Verdict
from generator.evidence.scoring import scorer


class Scored(Struct, gc=False):
    attempt: Attempt
    verdict: Verdict
    decides: bool = True  # its cell: one configuration, case and repetition
    assessment: scorer.Assessment | None = None  # that led to the verdict


class CaseResults(NamedTuple):
    case: Case
    attempts: dict[str, list[Scored]]  # by configuration, for those that ran the case


class Part(NamedTuple):
    start: int  # the index in the kit of its first case
    cases: list[CaseResults]  # in the kit's order, those with no attempt too
    attempts: list[Scored]  # in the order in which they were recorded


def score_part(terms: Terms, attempts: Sequence[Placed], stretch: slice, file: str) -> Part:
    """`stretch` is the part's place among the kit's cases."""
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
    """The first schema-valid response decides a cell, or else its last attempt: a wrong answer is final."""
    deciding: dict[int, Scored] = {}
    for result in sorted(attempts, key=lambda result: result.attempt.attempt):
        earlier = deciding.get(result.attempt.repetition)
        if earlier is None or not earlier.verdict.schema_pass:
            deciding[result.attempt.repetition] = result
    for result in attempts:
        result.decides = deciding[result.attempt.repetition] is result
