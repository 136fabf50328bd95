"""A request that no model answered is named for what it is, and is never taken for a change in the model."""

import pytest

from tests.pages.showcase import notice
from tests.support.html import read_page
from tests.support.projects import KIT, manifest, row

RUNS = ("pets/v1/run-1", "pets/v1/run-2")
TIMEOUT = {"transport_status": "timeout", "output": None}


def test_lost_answers_and_failed_requests_have_different_names(project):
    """Three requests failed, and a retry made up for one of the two answers."""
    rows = [row(1, **TIMEOUT), row(1, attempt=2), row(2, **TIMEOUT), row(2, attempt=2, **TIMEOUT), row(3)]
    said = project.score(rows).ok().out
    assert "a: accepted 2 of 3 (66.7%), 1 answer lost to a failed request; 2 at the first attempt; 3 failed" in said
    project.publish()
    page = read_page(project, f"{KIT}/receipts/run-1/index.html")
    assert "1 answer lost to a failed request" in page.text("a.task-acceptance")
    assert page.text("a.failed-transports").removeprefix("Requests that failed, retried or not").strip() == "3"
    project.write("site/notices/n.md", notice("withdrawal", RUNS[0]))
    project.publish()
    assert "2 of 3 accepted · 3 failed requests, retried ones included" in project.page(
        f"{KIT}/receipts/run-1/badges/a.svg"
    )


def test_a_caveat_that_counts_nothing_is_left_out(project):
    said = project.score().ok().out + project.run("readout", RUNS[0]).ok().out
    assert "a: accepted 3 of 3 (100%)\n" in said
    assert "failed" not in said


@pytest.fixture
def retested(project):
    """In the later run the first case timed out, and the second went wrong."""
    project.score([row(1), row(2), row(3)]).ok()
    later = manifest("a", run_id="run-2", started_at="2027-01-02T09:00:00Z")
    project.score([row(1, **TIMEOUT), row(2, output="No."), row(3)], later).ok()
    return project


def test_a_retest_lists_a_timeout_as_open(retested):
    for runs, moved in ((RUNS, "regressed"), (RUNS[::-1], "improved")):
        [found] = retested.run("compare", *runs, "--json").ok().json()["configurations"]
        assert ([move["case_id"] for move in found[moved]], found["open"], found["unchanged"]) == (["c2"], ["c1"], 1)
    assert "Open, as one of the runs has no verdict on them: c1" in retested.run("compare", *RUNS).out


def test_the_page_of_a_retest_does_too(retested):
    retested.publish()
    text = read_page(retested, "kits/pets/index.html").text()
    assert "2 → 1 accepted, of the 2 answers" in text
    assert "Regressed 1 case c2" in text
    assert "has no verdict on them: 1 (c1)" in text


@pytest.mark.parametrize(("most", "breaches"), [(0, [("regressed", ["c2"])]), (1, [("open", ["c1"])]), (2, [])])
def test_the_gate_fails_if_an_open_case_could_breach_its_bound(retested, most, breaches):
    found = retested.run("compare", *RUNS, "--max-regressed", most, "--json").json()["gate"]["breaches"]
    assert [(breach["kind"], breach["cases"]) for breach in found] == breaches
