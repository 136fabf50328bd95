"""The readout of one verified receipt."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from generator.evidence.formats import DEMO, NO_RESPONSE
from generator.evidence.kit import Kit
from generator.evidence.provenance import Row
from generator.evidence.receipt import Receipt
from generator.evidence.scoring import is_unfinished
from generator.evidence.totals import Cells, by_configuration, decide_cells, grid_repetitions
from generator.readout import cases, intervals
from generator.readout.cost import Rates, usage_and_cost

FEWEST_VALUES_FOR_P95 = 20  # below this it is only the maximum


@dataclass(frozen=True)
class Readout:
    configurations: list[dict[str, Any]]  # the receipt's counts, and what is derived from them
    across: dict[str, Any]  # what compares the configurations
    repetitions: int
    cells: dict[str, Cells]
    tallies: dict[str, cases.Tallies]


def summarise(receipt: Receipt, kit: Kit, rates: Mapping[str, Rates] | None = None) -> Readout:
    """`rates`, by configuration, stand in for the manifest's."""
    counted = receipt["totals"]["configurations"]
    attempts = by_configuration(receipt["attempts"], [counts["id"] for counts in counted])
    declared = {entry["id"]: entry for entry in (receipt["manifest"] or {}).get("configurations", [])}
    repetitions = grid_repetitions(receipt["attempts"], receipt["manifest"])
    cells = {name: decide_cells(rows) for name, rows in attempts.items()}
    tallies = {name: cases.tally_cases(decided) for name, decided in cells.items()}
    withheld = _why_no_intervals(receipt, kit)
    configurations = []
    for counts in counted:
        name = counts["id"]
        entry, rows = declared.get(name, {}), attempts[name]
        wrong = [row for row in rows if row["failed_fields"]]
        failures = Counter(field for row in wrong for field in row["failed_fields"])
        judged = counts["schema_pass"]["count"]
        configurations.append(
            {"id": name, "model_id": None if receipt["mode"] == DEMO else entry["model_id"]}
            | counts
            | {
                "interval": None
                if withheld
                else intervals.acceptance_interval(cases.sum_of_means(tallies[name]), len(kit.cases)),
                "cases": cases.consistency(tallies[name]),
                "classes": cases.by_class(kit, tallies[name], repetitions),
                "field_failures": {field.name: failures[field.name] for field in kit.fields if field.name in failures},
                "fields": {field.name: {"count": failures[field.name], "of": judged} for field in kit.judged},
                "confusions": cases.confusions(kit, wrong),
                "needs_review": sum(bool(row["needs_review"]) for row in wrong),
                "latency_ms": _latency(rows),
                "replies": {"unfinished": _unfinished(rows)},
            }
            | usage_and_cost(rows, counts["task_acceptance"]["count"], (rates or {}).get(name, entry.get("rates")))
        )
    return Readout(configurations, _across(kit, cells, tallies, withheld), repetitions, cells, tallies)


def nearest_rank(ordered: list[Any], percent: int) -> Any:
    return ordered[-(-percent * len(ordered) // 100) - 1]


def _latency(attempts: list[Row]) -> dict[str, Any]:
    values = sorted(
        [row["latency_ms"] for row in attempts if "latency_ms" in row and row["outcome"] not in NO_RESPONSE]
    )
    return {
        "median": nearest_rank(values, 50) if values else None,
        "p95": nearest_rank(values, 95) if len(values) >= FEWEST_VALUES_FOR_P95 else None,
        "max": values[-1] if values else None,
        "count": len(values),
        "timeouts": sum([row.get("transport_status") == "timeout" for row in attempts]),
    }


def _unfinished(attempts: list[Row]) -> int | None:
    """Refusals and cut-off replies, whether or not the kit fails them. None if no reply says how it ended."""
    stated = [row for row in attempts if ("finish_reason" in row or "refusal" in row) and row["outcome"] != "transport"]
    return sum([is_unfinished(row, if_unstated="stop") for row in stated]) if stated else None


def _why_no_intervals(receipt: Receipt, kit: Kit) -> str | None:
    if kit.settings["sampling"] != "random":
        return "not_random"
    if receipt["mode"] == DEMO:
        return "demo"
    if receipt["totals"]["missing_cells"]:
        return "missing_cells"
    return "repeated_inputs" if len(set(kit.input_digests.values())) < len(kit.cases) else None


def _across(
    kit: Kit, cells: dict[str, Cells], tallies: dict[str, cases.Tallies], withheld: str | None
) -> dict[str, Any]:
    each = list(tallies.values())
    everywhere = set(each[0]).intersection(*each[1:])
    shared = [case for case in kit.cases if case in everywhere]
    ever_accepted = {case for tally in each for case, (accepted, _) in tally.items() if accepted}
    never = [case for case in shared if case not in ever_accepted]
    differing = cases.disagreements(shared, each)
    pair = None
    if len(each) == 2:
        first, second = each
        pair = {
            "first_better": [case for case in differing if cases.lead(first[case], second[case]) > 0],
            "second_better": [case for case in differing if cases.lead(first[case], second[case]) < 0],
            "difference": None if withheld else _difference(first, second),
        }
    return {
        "cases_compared": len(shared),
        "cases_left_out": len(kit.cases) - len(shared),
        "disagreements": differing,
        "never_accepted": never,
        "same_wrong_answer": {
            case: dict(answer) for case, answer in cases.shared_wrong_answers(kit, never, list(cells.values())).items()
        },
        "pair": pair,
        "intervals_withheld": withheld,
        "unjudged_fields": kit.unjudged,
    }


def _difference(first: cases.Tallies, second: cases.Tallies) -> dict[str, Any] | None:
    if len(first) < intervals.FEWEST_CASES_FOR_DIFFERENCE:
        return None
    differences = [accepted / of - second[case][0] / second[case][1] for case, (accepted, of) in first.items()]
    mean = (cases.sum_of_means(first) - cases.sum_of_means(second)) / len(first)
    return {"mean": float(mean), "interval": intervals.difference_interval(differences)}
