"""Partial credit: what answers earn beyond being right or wrong. It uses exact fractions, never floats."""

from collections import Counter
from collections.abc import Collection, Iterable
from fractions import Fraction
from operator import add

from msgspec import Struct

from generator.evidence.kits.kit import Kit
from generator.evidence.records.verdicts import SetCounts, Verdict

# Answers by their expected and their answered label, each as JSON. One that failed before it was judged has None.
LabelPairs = Counter[tuple[str, str | None]]
# One answer that lacks the right label: its field, the expected and the answered label as above, and its case.
MissedLabel = tuple[str, str, str | None, str]


class Quotient(Struct, frozen=True, cache_hash=True, gc=False):
    """A numerator and a denominator, kept apart so that those of several cases can be pooled."""

    total: int | Fraction = 0
    of: int = 0

    def __add__(self, other: "Quotient") -> "Quotient":
        return Quotient(self.total + other.total, self.of + other.of)

    @property
    def value(self) -> Fraction | None:
        return Fraction(self.total, self.of) if self.of else None


class Credit(Struct, frozen=True, cache_hash=True, gc=False):
    """The partial credit of one answer, or of all of one model's answers to a case. Tuples are in field order."""

    sets: tuple[SetCounts, ...] = ()  # for each of the kit's `set_fields`
    scores: tuple[Quotient, ...] = ()  # for each of its `graded_fields`, in that field's own units
    right_labels: tuple[int, ...] = ()  # for each of its `label_fields`
    score: Quotient = Quotient()  # over all graded fields, from 0 to 1
    parts: Quotient = Quotient()

    def __add__(self, other: "Credit") -> "Credit":
        return Credit(
            sets=tuple(map(add, self.sets, other.sets)),
            scores=tuple(map(add, self.scores, other.scores)),
            right_labels=tuple(map(add, self.right_labels, other.right_labels)),
            score=self.score + other.score,
            parts=self.parts + other.parts,
        )


NO_CREDIT = Credit()


def gives_credit(kit: Kit) -> bool:
    return bool(kit.set_fields or kit.label_fields) or any(field.may_have_parts for field in kit.fields)


def credit_of(kit: Kit, verdict: Verdict, parts_asked: int) -> Credit:
    """Return the partial credit that one answer earns.

    `parts_asked` is the number of parts in the case. An answer that failed before it was judged gets 0 of those.
    """
    parts = Quotient(verdict.parts.count, verdict.parts.of) if verdict.parts else Quotient()
    is_judged, not_right = verdict.schema_pass, verdict.failed_fields + verdict.ungraded_fields
    return Credit(
        sets=verdict.sets or (SetCounts(),) * len(kit.set_fields),
        scores=tuple(map(_of_one_answer, verdict.scores)),
        right_labels=tuple([int(is_judged and field.name not in not_right) for field in kit.label_fields]),
        score=_of_one_answer(verdict.score),
        parts=parts if is_judged else Quotient(0, max(parts.of, parts_asked)),
    )


def _of_one_answer(score: Fraction | None) -> Quotient:
    return Quotient() if score is None else Quotient(score, 1)


def pooled(each: Iterable[tuple[Quotient, int]]) -> Quotient:
    """Add up the numerators and the denominators of quotients, given as (quotient, number of cases) pairs."""
    numerators: Counter[int] = Counter()  # by denominator, since adding fractions one by one is slow
    of = 0
    for quotient, cases in each:
        numerators[quotient.total.denominator] += cases * quotient.total.numerator
        of += cases * quotient.of
    return Quotient(sum(Fraction(numerator, denominator) for denominator, numerator in numerators.items()), of)


def precision(counts: SetCounts) -> Quotient:
    return Quotient(counts.hits, counts.hits + counts.extras)


def recall(counts: SetCounts) -> Quotient:
    return Quotient(counts.hits, counts.hits + counts.misses)


def f1(counts: SetCounts) -> Quotient:
    return Quotient(2 * counts.hits, 2 * counts.hits + counts.extras + counts.misses)


def macro_f1(
    pairs: LabelPairs, labels: Collection[str], undecided: Counter[str] | None = None, *, are_right: bool = False
) -> Quotient:
    """The mean F1 of `labels`. A label that was neither expected nor answered counts as 0.

    `undecided` counts further answers by their expected label. If they are wrong they could name any other label,
    so each counts against all of those, which gives a lower bound.
    """
    undecided = undecided or Counter()
    counts = {
        label: SetCounts(hits=undecided[label])
        if are_right
        else SetCounts(extras=undecided.total() - undecided[label], misses=undecided[label])
        for label in labels
    }
    for (expected, answered), answers in pairs.items():
        if answered == expected:
            counts[expected] += SetCounts(hits=answers)
            continue
        counts[expected] += SetCounts(misses=answers)
        if answered in counts:
            counts[answered] += SetCounts(extras=answers)
    return Quotient(sum(f1(found).value or 0 for found in counts.values()), len(counts))
