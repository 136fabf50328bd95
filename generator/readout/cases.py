"""Results case by case: consistency, classes, disagreement, and answers that put a label in doubt."""

from collections import Counter
from fractions import Fraction
from typing import Any

from generator.evidence import jsontext
from generator.evidence.kit import Kit
from generator.evidence.provenance import Row
from generator.evidence.reasons import explain
from generator.evidence.rules import ABSENT
from generator.evidence.totals import Cells

Tally = tuple[int, int]  # a case's accepted cells and attempted cells
Tallies = dict[str, Tally]  # only the cases that were attempted
WrongAnswer = tuple[tuple[str, str], ...]  # (field, its value as JSON) for each failed field


def tally_cases(cells: Cells) -> Tallies:
    attempted = Counter([case for case, _ in cells])
    accepted = Counter([case for (case, _), row in cells.items() if row["task_pass"]])
    shared: dict[Tally, Tally] = {}  # a build keeps the tallies of every run, so equal ones share one tuple
    return {case: shared.setdefault(t := (accepted.get(case, 0), count), t) for case, count in attempted.items()}


def consistency(tallies: Tallies) -> dict[str, int]:
    always = sum([accepted == attempted for accepted, attempted in tallies.values()])
    never = sum([accepted == 0 for accepted, _ in tallies.values()])
    return {"always": always, "sometimes": len(tallies) - always - never, "never": never, "of": len(tallies)}


def by_class(kit: Kit, tallies: Tallies, repetitions: int) -> dict[str, dict[str, int]]:
    classes: dict[str, list[int]] = {}
    for case in kit.cases.values():
        accepted, attempted = tallies.get(case.id, (0, 0))
        sums = classes.setdefault(case.class_name, [0, 0, 0])
        sums[0] += accepted
        sums[1] += attempted
        sums[2] += repetitions - attempted
    return {name: dict(zip(("count", "of", "missing_cells"), sums, strict=True)) for name, sums in classes.items()}


def sum_of_means(tallies: Tallies) -> Fraction:
    return sum((Fraction(*tally) * cases for tally, cases in Counter(tallies.values()).items()), Fraction())


def lead(first: Tally, second: Tally) -> int:
    """Positive if the first share is the larger, negative if the second is."""
    return first[0] * second[1] - second[0] * first[1]


def disagreements(shared_cases: list[str], tallies: list[Tallies]) -> list[str]:
    first, *others = tallies
    differing = {case for other in others for case in shared_cases if lead(first[case], other[case])}
    return [case for case in shared_cases if case in differing]


def wrong_answer(kit: Kit, row: Row) -> WrongAnswer:
    wrong = explain(kit, kit.cases[row["case_id"]], row["output"], row["failed_fields"]).wrong_fields
    return tuple((field.name, _as_json(answered)) for field, answered, _ in wrong)


def confusions(kit: Kit, wrong_rows: list[Row]) -> list[dict[str, Any]]:
    """Expected against answered, for the fields whose values the schema lists."""
    enumerated = {field.name: field for field in kit.judged if kit.schema.is_enumerated(field)}
    counts = Counter(
        (name, _as_json(enumerated[name].pick(kit.cases[row["case_id"]].expected)), answered)
        for row in wrong_rows
        if not enumerated.keys().isdisjoint(row["failed_fields"])
        for name, answered in wrong_answer(kit, row)
        if name in enumerated
    )
    keys = ("field", "expected", "answered")
    return [dict(zip(keys, key, strict=True)) | {"count": count} for key, count in sorted(counts.items())]


def shared_wrong_answers(kit: Kit, never_accepted: list[str], cells: list[Cells]) -> dict[str, WrongAnswer]:
    """Cases where every configuration gave a schema-valid answer, and all of those were the same wrong one."""
    rows: dict[str, list[Row]] = {case: [] for case in never_accepted}
    for decided in cells if rows else ():
        for (case, _), row in decided.items():
            if row["schema_pass"] and case in rows:
                rows[case].append(row)
    shared = {}
    for case, found in rows.items():
        if len(found) > 1 and len({row["configuration_id"] for row in found}) == len(cells):
            first = wrong_answer(kit, found[0])
            if all(row["output"] == found[0]["output"] or wrong_answer(kit, row) == first for row in found):
                shared[case] = first
    return shared


def _as_json(value: Any) -> str:
    return "" if value is ABSENT else jsontext.dumps(value, sort_keys=True)
