"""Cells, retries and denominators."""

import pytest

from tests.scoring.helpers import RECEIPT, counts
from tests.support.projects import answer, manifest, row

TRIES = {
    "right": {},
    "wrong": {"output": answer(1, name="Rex")},
    "misshapen": {"output": "{}"},
    "fenced": {"output": f"```json\n{answer(1)}\n```"},
    "empty": {"output": ""},
    "timeout": {"transport_status": "timeout"},
    "error": {"transport_status": "error"},
    "cancelled": {"transport_status": "cancelled"},
}


def repeated(*names):
    return [row(1, repetition=n, **TRIES[name]) for n, name in enumerate(names, 1)]


def test_each_figure_has_its_own_denominator(project):
    project.score(repeated("right", "wrong", "fenced", "timeout")).ok()
    found = counts(project)
    assert (found["schema_pass"], found["task_acceptance"]) == ({"count": 2, "of": 3}, {"count": 1, "of": 4})
    assert (found["failed_transports"], found["completed_parsed"]) == (1, 2)
    assert found["field_failures"] == {"name": 1}


def test_the_schema_rate_counts_every_completed_response(project):
    project.score(repeated(*TRIES)).ok()
    found = counts(project)
    assert (found["schema_pass"], found["completed_parsed"]) == ({"count": 2, "of": 5}, 3)


@pytest.mark.parametrize("status", ["timeout", "error", "cancelled"])
def test_a_failed_transport_passes_nothing_whatever_it_holds(project, status):
    project.score(repeated(status)).ok()
    assert counts(project)["task_acceptance"] == {"count": 0, "of": 1}
    assert "right format       unavailable" in project.run("readout", RECEIPT).out


@pytest.mark.parametrize(
    ("tries", "accepted", "at_first", "schema_pass"),
    [
        (["timeout", "fenced", "right"], 1, 0, (1, 2)),
        (["wrong", "right"], 0, 0, (2, 2)),
        (["misshapen", "wrong", "right"], 0, 0, (2, 3)),
        (["right", "wrong", "error"], 1, 1, (2, 2)),
        (["fenced", "timeout"], 0, 0, (0, 1)),
    ],
)
def test_the_first_schema_valid_response_decides_a_cell(project, tries, accepted, at_first, schema_pass):
    result = project.score([row(1, attempt=n, **TRIES[name]) for n, name in enumerate(tries, 1)][::-1]).ok()
    found = counts(project)
    assert found["task_acceptance"] == {"count": accepted, "of": 1}
    assert tuple(found["schema_pass"].values()) == schema_pass
    assert f"{at_first} at the first attempt" in result.out


@pytest.mark.parametrize(("planned", "missing"), [({}, [4, 5]), ({"repetitions": 3}, [7, 8])])
def test_dropped_rows_show_beside_every_rate(project, planned, missing):
    result = project.score([row(1), row(2, repetition=2), row(1, "b")], manifest(**planned)).ok()
    assert [found["missing_cells"] for found in project.readout()["configurations"]] == missing
    said = result.out + project.run("readout", RECEIPT).out + project.run("compare", RECEIPT, RECEIPT).out
    rates = [line for line in said.splitlines() if "%" in line]
    assert len([line for line in rates if "pass-" not in line]) == 12
    assert all("answers missing" in line for line in rates)
