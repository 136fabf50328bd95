from argparse import Namespace
from typing import Any

from generator.cli.counts import acceptance
from generator.cli.terminal import counted, say, say_json, say_list
from generator.evidence.problems import refusal
from generator.project.layout import Project
from generator.project.publication import Publication
from generator.project.receipts import find_receipt, open_verified, status_of
from generator.readout.comparison import Questions, Retest, Side, compare, sides_of
from generator.readout.summary import summarise


def run(args: Namespace) -> int:
    publication = Publication(Project(args.root))
    (before, old_sides), (after, new_sides) = (_load(publication, name) for name in (args.before, args.after))
    if before["kit"] != after["kit"]:
        cause = f"it is a run of {after['kit']}, and the other of {before['kit']}"
        raise refusal(args.after, "kit", cause, "Compare two runs of one kit.")
    retests = compare(old_sides, new_sides)
    if not retests:
        cause = "the two runs have no configuration ID or model in common"
        raise refusal(args.after, "", cause, "Compare runs that share one.")
    unmatched = [s.id for s in old_sides if all(r.before is not s for r in retests)]
    unmatched += [s.id for s in new_sides if all(r.after is not s for r in retests)]
    if args.json:
        say_json(
            {"before": before, "after": after, "configurations": [r.as_json() for r in retests], "unmatched": unmatched}
        )
        return 0
    for when, head in (("Before", before), ("After", after)):
        status = "" if head["status"] == "current" else f", {head['status']}"
        say(f"{when}: {head['kit']}/{head['version']}, run {head['run_id']} ({head['mode']}{status})")
    for retest in retests:
        _say_retest(retest, before, after)
    say_list("In one run only, so not compared:", unmatched)
    return 0


def _load(publication: Publication, name: str) -> tuple[dict[str, Any], list[Side]]:
    receipt, kit = open_verified(publication, find_receipt(publication.project, name))
    head = {key: receipt[key] for key in ("kit", "version", "run_id", "mode", "totals")}
    head["status"] = status_of(publication, kit, receipt["run_id"])
    return head, sides_of(summarise(receipt, kit), Questions.of(kit))


def _say_retest(retest: Retest, before: dict[str, Any], after: dict[str, Any]) -> None:
    say("")
    for when, side, head in (("before", retest.before, before), ("after", retest.after, after)):
        counts = next(counts for counts in head["totals"]["configurations"] if counts["id"] == side.id)
        say(f"{side.id}{f' ({side.model_id})' if side.model_id else ''} {when}: {acceptance(counts)}")
    for word, moves in (("Improved", retest.improved), ("Regressed", retest.regressed)):
        lines = ("{}: {} of {} -> {} of {}".format(move.case_id, *move.before, *move.after) for move in moves)
        say_list(f"{word}: {counted(len(moves), 'case')}", lines, most=len(moves))
    say(f"Unchanged: {counted(retest.unchanged, 'case')}")
    if retest.left_out:
        say(f"Left out, as one run lacks them or their input changed: {counted(retest.left_out, 'case')}")
    if not retest.same_key:
        say("The kit versions differ, so a move may come from the key. `rescore` puts both runs under one.")
