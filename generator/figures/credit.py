"""Partial credit: precision, recall, F1, macro-F1 and the mean score. All are exact, for they come from counts."""

from collections import Counter
from collections.abc import Collection, Mapping
from fractions import Fraction

from generator.evidence.kits.kit import Kit
from generator.evidence.records.verdicts import SetCounts
from generator.evidence.scoring.rules import Field
from generator.evidence.scoring.scorer import answer_as_json

# Cells by their expected and their answered label, each as JSON. A cell that failed before it was judged has None.
LabelPairs = Counter[tuple[str, str | None]]


def expected_labels(kit: Kit, field: Field) -> list[str]:
    """As JSON, in the order of the cases."""
    answers = [field.pick(case.expected) for case in kit.ordered_cases]
    texts = {answer: answer_as_json(answer) for answer in {answer for answer in answers if type(answer) is str}}
    return [texts[answer] if type(answer) is str else answer_as_json(answer) for answer in answers]


def pooled(sets: Mapping[str, SetCounts]) -> SetCounts:
    return sum(sets.values(), SetCounts())


def quotient(count: int | Fraction, of: int) -> Fraction | None:
    return Fraction(count) / of if of else None


def f1(counts: SetCounts) -> Fraction | None:
    return quotient(2 * counts.hits, 2 * counts.hits + counts.extras + counts.misses)


def macro_f1(pairs: LabelPairs, labels: Collection[str]) -> Fraction:
    """The mean F1 of `labels`. One that was neither expected nor answered counts as 0."""
    counts = dict.fromkeys(labels, SetCounts())
    for (expected, answered), cells in pairs.items():
        if answered == expected:
            counts[expected] += SetCounts(hits=cells)
            continue
        counts[expected] += SetCounts(misses=cells)
        if answered in counts:
            counts[answered] += SetCounts(extras=cells)
    return sum((f1(found) or Fraction() for found in counts.values()), Fraction()) / len(counts)


def unwraps(kit: Kit) -> bool:
    """Whether the kit takes an answer out of a code fence or out of prose."""
    return not {"fence", "prose"}.isdisjoint(kit.settings.unwrap)
