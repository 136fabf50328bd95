"""What `assert`, `readout` and `verify` print beside the plain counts."""

import json

import pytest

from tests.scoring.helpers import SETTINGS, counts
from tests.support.projects import KIT, PAIRED, answer, case, configuration, manifest, row

RUN = "pets/v1/run-1"


def said_by_each(project, rows, provenance=None):
    scored = project.score(rows, provenance).ok().out
    project.publish()
    verified = project.run("verify", project.site / KIT / "receipts/run-1/bundle.zip").ok().out
    return scored, project.run("readout", RUN).ok().out, verified


def test_the_headline_leads_and_partial_credit_follows(project):
    cases = [case(n, expected={"tags": ["x", "y"]}) for n in (1, 2, 3)]
    settings = "format: 2\nunwrap: [fence]\nheadline: f1\nfields:\n  tags: set\n"
    project.add_kit(cases=cases, schema={"type": "object"}, settings=settings)
    outputs = [json.dumps({"tags": ["x", "y"]}), '```json\n{"tags": ["x", "p", "q"]}\n```']
    for said in said_by_each(project, [row(n, output=text, source_pass=True) for n, text in enumerate(outputs, 1)]):
        assert said.index("0.6667 (66.7%)") < said.index("1 of 2")
        assert "3 of 5 answered items (60.0%), 1 answer missing" in said
        assert "3 of 4 expected items (75.0%), 1 answer missing" in said
        assert "1 of 2 had no code fence or other text around the answer" in said
        assert "2 accepted; our verdict differs on 1 answer" in said
        assert '"c2"' in said
    found = counts(project)
    assert (found["metrics"]["f1"], found["metrics"]["score"]) == (pytest.approx(2 / 3), None)
    assert (found["parts"], found["ungraded"], found["verdicts"]) == (None, None, "recomputed")
    assert found["source"] == {"accepted": 2, "differing": 1}


def test_every_caveat_is_on_the_line_of_its_figure(project):
    rows = [row(1, output="{", finish_reason="length"), row(2, altered="A prefix was added.")]
    rows.append(row(1, repetition=2, transport_status="error", output=None))
    for said in said_by_each(project, rows):
        [line] = [line for line in said.splitlines() if "1 of 3" in line and "accept" in line and "always" not in line]
        assert all(
            words in line
            for words in (
                "3 answers missing",
                "1 answer lost to a failed request",
                "1 reply cut off",
                "1 output altered",
            )
        )


def test_doing_better_compares_each_cases_share_of_the_answers_that_came(project):
    ours = [row(1), row(1, repetition=2, output=""), row(2), row(2, repetition=2), row(3)]
    project.score([*ours, row(1, "b"), row(2, "b"), row(3, "b", output=answer(3, name="Rex"))]).ok()
    found = project.readout()
    assert (found["pair"]["first_better"], found["pair"]["second_better"], found["disagreements"]) == (
        ["c3"],
        ["c1"],
        ["c1", "c3"],
    )
    lead = {"id": "a", "over": "b", "points": pytest.approx(100 / 6), "wins": {"count": 1, "of": 3}}
    assert found["leads"] == [lead | {"low": None, "high": None, "verdict": "open"}]
    said = project.run("readout", RUN).ok().out
    assert "a leads b by 16.7 points, which open answers could undo (better on 1 and worse on 1 of 3 cases; " in said
    assert "b did better on 1 case" in said


@pytest.mark.parametrize(
    ("rates", "cost", "basis", "words"),
    [(None, "0.375", "reported", "charge"), ({"input": 2, "output": 0}, "3", "list", "list cost")],
)
def test_cost_per_accepted_cell_falls_back_to_the_charge(project, rates, cost, basis, words):
    usage = {"prompt_tokens": 10**6, "completion_tokens": 0, "cost": 0.25}
    rows = [row(1, usage=usage), row(2, usage=usage), row(3, usage=usage, output="")]
    project.score(rows, manifest(configurations=[configuration("a", rates=rates)])).ok()
    assert (counts(project)["cost"]["per_accepted"], counts(project)["cost_basis"]["per_accepted"]) == (cost, basis)
    assert f"${cost} (The cost per accepted answer is from the {words}" in project.run("readout", RUN).ok().out


def test_somebody_elses_run_may_leave_its_provenance_unrecorded(project):
    unknown = {"run_id": "run-1", "started_at": None, "configurations": [{"id": "a"}, {"id": "b"}]}
    project.score(None, unknown).refused("started_at", "`source`")
    project.score(None, unknown | {"source": "A paper"}, mode=PAIRED).refused("started_at")
    _, said, _ = said_by_each(project, None, unknown | {"source": "A paper"})
    assert "Source: A paper\nNot recorded: started_at, " in said
    assert "a (model not recorded)" in said


@pytest.mark.parametrize(("population", "has_interval"), [("", False), ("population: All such sentences\n", True)])
def test_a_fixed_kit_gets_intervals_if_it_states_a_population(project, population, has_interval):
    project.add_kit(settings=SETTINGS.replace("format: 1", "format: 2") + "sampling: fixed\n" + population)
    project.score().ok()
    assert (counts(project)["interval"] is not None) == has_interval
