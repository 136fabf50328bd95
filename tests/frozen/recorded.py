"""The files of the frozen projects, and what their sites say, in the form of their expected files."""

import json
from pathlib import Path

from generator.figures.caveats import Caveats
from tests.trust.helpers import index, members

HERE = Path(__file__).parent


def expected_of(name):
    return json.loads((HERE / f"{name}-expected.json").read_bytes())


def documents(pattern, parse=json.loads):
    """The parsed files below this folder that match the pattern."""
    return [parse(path.read_bytes()) for path in HERE.glob(pattern)]


def runs(project):
    kits = index(project)["kits"]
    return {f"{kit['kit']}/{kit['version']}/{run['run_id']}": run for kit in kits for run in kit["receipts"]}


def attempts(project, run):
    """As a reader downloads them: those of a receipt in parts are in its bundle."""
    receipt = json.loads(project.page(run["downloads"]["receipt"]))
    if "parts" not in receipt:
        return receipt["attempts"]
    files = members((project.site / run["downloads"]["bundle"]).read_bytes())
    return [json.loads(line) for name, data in files.items() if ".parts/" in name for line in data.splitlines()]


def verdicts(project):
    return {
        subject: {
            "{configuration_id} {case_id} {repetition}.{attempt}".format(**row): _verdict(row)
            for row in attempts(project, run)
        }
        for subject, run in runs(project).items()
        if run["recomputed"]
    }


def counts(project):
    return {subject: {c["id"]: _counts(c) for c in run["configurations"]} for subject, run in runs(project).items()}


def figures(project):
    """Each citable figure, with whose word it rests on."""
    return {subject: {f["id"]: _figure(f) for f in run["figures"]} for subject, run in runs(project).items()}


def figures_in_full(project):
    """Each citable figure, with its range, its interval and all its caveats."""
    return {subject: {f["id"]: _in_full(f) for f in run["figures"]} for subject, run in runs(project).items()}


def rankings(project):
    return {f"{kit['kit']}/{kit['version']}": kit["ranking"] for kit in index(project)["kits"]}


def _verdict(row):
    failed, review = ", ".join(row["failed_fields"]), ", ".join(row["needs_review"])
    return row["outcome"] + (f": {failed}" if failed else "") + (f"; review: {review}" if review else "")


def _counts(c):
    return {
        "accepted": c["task_acceptance"]["count"],
        "cells": c["task_acceptance"]["of"],
        "accepted_at_first": c["first_attempt_acceptance"]["count"],
        "schema_passes": c["schema_pass"]["count"],
        "completed": c["schema_pass"]["of"],
        "missing_cells": c["missing_cells"],
    }


def _figure(figure):
    of = "" if figure["of"] is None else f" of {figure['of']}"
    graders = ", ".join(figure["graded_by"])
    return figure["value"] + of + (f"; graded by {graders}" if graders else "")


def _in_full(figure):
    stated = [f"{key} {figure[key]}" for key in ("high", "of") if figure[key] is not None]
    if figure["interval"]:
        stated.append("interval {:.4f} to {:.4f}".format(*figure["interval"]))
    stated += [f"{key} {figure[key]}" for key in sorted(Caveats.__struct_fields__) if figure[key]]
    return "; ".join([f"{figure['value']} {figure['unit']}", *stated])
