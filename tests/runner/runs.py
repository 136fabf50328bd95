"""A paired run of the pets kit: 3 cases x 2 configurations x 1 repetition, unless a test says otherwise."""

import json
import re
import subprocess
from contextlib import contextmanager

from tests.support.gateway import completion
from tests.support.projects import KIT, answer, case, command, environment, heed_ctrl_c

PROFILE = 'system: Name the pet.\nuser: "{{ text }}"\n'
UNNAMED = ("run", "pets", "--mode", "paired", "--config-a", "model-a", "--config-b", "model-b", "--repetitions", "1")
PAIR = (*UNNAMED, "--run-id", "run-1")
ATTEMPTS, MANIFEST, RECEIPT = "runs/run-1/attempts.jsonl", "runs/run-1/manifest.json", f"{KIT}/receipts/run-1.json"
CELLS = [(name, f"c{number}", 1) for number in (1, 2, 3) for name in "ab"]


def right_answer(request):
    return completion(answer(int(re.search(r"Pet (\d+)", request.user)[1])))


def widen(project, cases):
    project.write(f"{KIT}/fixture.jsonl", [case(number) for number in range(1, cases + 1)])


def assert_all_accepted(project, size):
    """Every cell has one attempt, and nothing but the model's answers is in the figures."""
    totals = project.json(RECEIPT)["totals"]
    assert totals["task_acceptance"] == totals["first_attempt_acceptance"] == {"count": size, "of": size}
    assert (totals["attempts"], totals["failed_transports"], totals["missing_cells"]) == (size, 0, 0)


def assert_full_score(project, size):
    """Every answer is right, whatever failed on the way to it."""
    totals = project.json(RECEIPT)["totals"]
    assert totals["task_acceptance"] == {"count": size, "of": size}
    assert (totals["completed"], totals["missing_cells"]) == (size, 0)


def resent(project):
    return project.json(RECEIPT)["manifest"]["requests_resent"]


def rows(project, path=ATTEMPTS):
    return [json.loads(line) for line in project.read(path).split("\n") if line]


def cells(attempts):
    return [(row["configuration_id"], row["case_id"], row["repetition"]) for row in attempts]


@contextmanager
def started(project, *arguments):
    with subprocess.Popen(
        command(*arguments, "--root", project.root),
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        preexec_fn=heed_ctrl_c,
    ) as child:
        try:
            yield child
        finally:
            child.kill()
