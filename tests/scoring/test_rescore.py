import hashlib

import pytest

from tests.scoring.helpers import RECEIPT, attempts, counts, notice, revise
from tests.support.projects import KIT, answer, case, manifest, row, snapshot

NEW_RECEIPT = "kits/pets/v2/receipts/run-1.json"
RELABELLED = [case(1, expected={"animal": "unknown", "name": "Pet 1"}), case(2), case(3)]


@pytest.fixture
def project(project):
    project.score([row(1, output=answer(1, animal="unknown"), latency_ms=7), row(2), row(3)]).ok()
    return project


def not_rescored(project, words, *options, code=1):
    before = snapshot(project.root)
    project.run("rescore", RECEIPT, *options).refused(words, code=code)
    assert snapshot(project.root) == before


def test_a_draft_is_replaced_under_its_corrected_kit(project):
    project.write(f"{KIT}/fixture.jsonl", RELABELLED)
    project.run("readout", RECEIPT).refused("rescore")
    out = project.run("rescore", RECEIPT).ok().out
    assert out.index("accepted 2 of 3") < out.index("accepted 3 of 3")
    assert counts(project)["task_acceptance"] == {"count": 3, "of": 3}
    assert attempts(project)[0]["latency_ms"] == 7
    assert "rescored_from" not in project.json(RECEIPT)


def test_a_draft_moves_to_another_version(project):
    revise(project, [*RELABELLED, case(4)])
    assert "1 answer missing" in project.run("rescore", RECEIPT, "--to", "pets").ok().out
    assert not (project.root / RECEIPT).exists()
    assert project.readout(NEW_RECEIPT)["version"] == "v2"


def test_a_receipt_outside_the_kits_stays_where_it_is(project):
    (project.root / RECEIPT).rename(project.root / "out.json")
    revise(project, RELABELLED).run("rescore", "out.json", "--to", "pets/v2").ok()
    assert project.readout("out.json")["version"] == "v2"


@pytest.mark.parametrize("cases", [[case(1), case(2, input="Another question."), case(3)], [case(1), case(3)]])
def test_outputs_are_not_scored_against_other_questions(project, cases):
    not_rescored(revise(project, cases), 'the input of case "c2" has changed or is gone', "--to", "pets/v2")


def test_rescoring_never_overwrites_another_run(project):
    revise(project, RELABELLED).score().ok()
    not_rescored(project, "never overwrites another", "--to", "pets/v2")


def test_a_draft_keeps_its_id(project):
    not_rescored(project, "a draft keeps its ID", "--run-id", "other", code=2)


@pytest.mark.parametrize(("options", "run_id"), [((), "run-1"), (("--run-id", "again"), "again")])
def test_a_released_receipt_stays_and_the_new_one_names_it(project, options, run_id):
    project.release().ok()
    original = (project.root / RECEIPT).read_bytes()
    out = revise(project, RELABELLED).run("rescore", "pets/v1/run-1", *options).ok().out
    new = project.json(f"kits/pets/v2/receipts/{run_id}.json")
    assert out.index("accepted 2 of 3") < out.index("accepted 3 of 3")
    assert (project.root / RECEIPT).read_bytes() == original
    assert new["rescored_from"] == {"receipt": RECEIPT, "sha256": hashlib.sha256(original).hexdigest()}
    assert new["manifest"] == manifest("a")
    assert f"Rescored from {RECEIPT}" in project.run("readout", f"pets/v2/{run_id}").ok().out
    project.run("check").ok()


def test_a_released_receipt_is_not_duplicated_for_nothing(project):
    project.release().ok()
    not_rescored(project, "already has")


def test_a_removed_receipt_does_not_come_back(project):
    project.release().ok()
    notice(project, "removal")
    not_rescored(revise(project, RELABELLED), "was removed")


def test_a_rescored_draft_keeps_its_origin_when_it_is_rescored_again(project):
    project.release().ok()
    revise(project, RELABELLED).run("rescore", RECEIPT).ok()
    revise(project, None).run("rescore", NEW_RECEIPT).ok()
    assert project.json(NEW_RECEIPT)["rescored_from"]["receipt"] == RECEIPT
    project.run("check").ok()


def test_copying_a_receipt_to_another_version_is_no_rescore(project):
    revise(project, None).write(NEW_RECEIPT, project.read(RECEIPT))
    project.run("check").refused(NEW_RECEIPT, "the receipt is for pets/v1, not pets/v2")
