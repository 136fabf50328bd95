"""Counts that were settled without this scorer."""

import re
import runpy

import pytest

from tests.support import gsm8k
from tests.support.projects import PAIRED, Project, shared


@pytest.mark.parametrize("size", [180, 2000])
def test_a_scripted_workload_gives_its_known_counts(tmp_path, size):
    runpy.run_path(str(shared("bench/workload.py")))["write_workload"](tmp_path, size)
    project = Project(tmp_path)
    project.run(
        "assert", "tickets", "--outputs", "attempts.jsonl", "--manifest", "manifest.json", "--mode", PAIRED
    ).ok()
    found = project.readout("tickets/v1/run-1")["configurations"]
    assert {c["id"]: {key: n for key, n in c["outcomes"].items() if n} for c in found} == project.json("truth.json")


def test_gsm8k_verdicts_are_its_publishers_labels_and_reach_the_page(project):
    gsm8k.add_gsm8k(project).publish()
    folder = "kits/gsm8k/v1/receipts/published-solutions"
    attempts, published = project.json(f"site/public/{folder}/receipt.json")["attempts"], gsm8k.solutions()
    labels = [published[attempt["case_id"]][attempt["configuration_id"]]["is_correct"] for attempt in attempts]
    assert len(attempts) == 2638
    assert [attempt["outcome"] == "accepted" for attempt in attempts] == labels
    readout = project.readout(gsm8k.RECEIPT)
    assert [found["outcomes"]["parse"] for found in readout["configurations"]] == [4, 1]
    assert [len(readout["pair"][key]) for key in ("first_better", "second_better")] == [43, 499]
    assert len(readout["never_accepted"]) == 534
    text = " ".join(re.sub("<[^>]*>", " ", project.page(f"{folder}/index.html")).split())
    assert "286 of 1,319" in text
    assert "742 of 1,319" in text
