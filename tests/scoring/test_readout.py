from decimal import Decimal

import pytest

from generator.commands.readout import read_run
from generator.evidence.jsontext import plain
from generator.figures.numbers import NumberStyle
from generator.project.layout import Project
from generator.project.releases.publication import Publication
from generator.providers.bodies import read_body
from tests.scoring.helpers import RECEIPT, attempts, counts, notice
from tests.support.projects import answer, case, configuration, manifest, row

RATES = ("--rate-a", "2,10,0.20,2.50")
PLAIN = {"prompt_tokens": 1000, "completion_tokens": 100}
CACHED = {
    "prompt_tokens": 2000,
    "completion_tokens": 100,
    "prompt_tokens_details": {"cached_tokens": 1500, "cache_write_tokens": 300},
}
CACHED_APART = {
    "input_tokens": 200,
    "cache_read_input_tokens": 1500,
    "cache_creation_input_tokens": 300,
    "output_tokens": 100,
}


def said(project, *options):
    return " ".join(project.run("readout", RECEIPT, *options).ok().out.split())


def wrong(number, *identity, **changes):
    return row(number, *identity, output=answer(number, animal="unknown"), **changes)


@pytest.mark.parametrize("usage", [CACHED, CACHED_APART])
def test_cached_tokens_are_charged_once(project, usage):
    project.score([row(1, usage=usage | {"cost": 0.0025})]).ok()
    found = counts(project, *RATES)
    assert found["usage"] == {"input": 2000, "output": 100, "cache_read": 1500, "cache_write": 300}
    assert found["cost"] == {"list": "0.00245", "reported": "0.0025", "per_accepted": "0.00245"}
    assert "list cost $0.00245 reported charge $0.0025" in said(project, *RATES)
    assert "No cost here is an invoice" in said(project)


def test_a_reply_cut_off_before_any_text_is_completed_and_paid_for(project):
    choice = {"message": {"content": None}, "finish_reason": "length"}
    observed = read_body({"choices": [choice], "usage": {"prompt_tokens": 50, "completion_tokens": 300}})
    project.score([row(1, **plain(observed))]).ok()
    [attempt], found = attempts(project), counts(project, *RATES)
    assert (attempt["output"], attempt["finish_reason"], attempt["task_pass"]) == ("", "length", None)
    assert found["schema_pass"] == {"count": 0, "of": 1}
    assert found["cost"] == {"list": "0.0031", "reported": None, "per_accepted": None}


def test_cost_covers_every_attempt_in_decimals(project):
    paid = PLAIN | {"cost": 0.1}
    failed = {"transport_status": "error"}
    rows = [row(1, usage=paid, **failed), row(1, attempt=2, usage=paid), wrong(2, usage=paid), row(3, **failed)]
    project.score(rows).ok()
    assert counts(project, *RATES)["cost"] == {"list": "0.009", "reported": "0.3", "per_accepted": "0.009"}
    assert "failed requests 2, retried ones included (1 without usage)" in said(project)


@pytest.mark.parametrize(
    ("second", "options", "words"),
    [
        ({"usage": PLAIN}, (), "No list price"),
        ({}, RATES, "Usage is missing"),
        ({"usage": {"prompt_tokens": 5}}, RATES, "Usage is missing"),
        ({"usage": CACHED}, ("--rate-a", "2,10,0.2"), "No rate is recorded for cached tokens"),
        ({"usage": CACHED | {"prompt_tokens": 1700}}, RATES, "Flagged: an attempt reports more cached tokens"),
    ],
)
def test_an_unknown_cost_is_never_a_number(project, second, options, words):
    project.score([row(1, usage=PLAIN | {"cost": 1}), row(2, **second)]).ok()
    assert counts(project, *options)["cost"] == {"list": None, "reported": None, "per_accepted": None}
    assert f"list cost unavailable ({words}" in said(project, *options)


def test_rates_come_from_the_manifest_unless_flags_give_others(project):
    rates = {"input": 0.1, "output": "0.2", "source": "a price list", "as_of": "2027-01-01"}
    provenance = manifest(configurations=[configuration("x", rates=rates), configuration("y")])
    project.score([row(1, name, usage=PLAIN) for name in "xy"], provenance).ok()

    def costs(*options):
        return [found["cost"]["list"] for found in project.readout(RECEIPT, *options)["configurations"]]

    assert costs() == ["0.00012", None]
    assert costs("--rate-b", "1,1") == ["0.00012", "0.0011"]
    assert costs("--rate", "x=0,0") == ["0", None]
    assert "input 0.1, output 0.2 USD per million tokens (a price list, 2027-01-01)" in said(project)
    project.run("readout", RECEIPT, "--rate", "z=1,1").refused("the models are x, y", code=2)
    project.run("readout", RECEIPT, "--rate-a", "1").refused("in,out", code=2)


@pytest.mark.parametrize(("size", "median", "p95"), [(19, 10, None), (20, 10, 19), (90, 45, 86)])
def test_latency_is_over_completed_responses(project, size, median, p95):
    rows = [row(1, repetition=n, latency_ms=n) for n in range(size, 0, -1)]
    project.score([*rows, row(2, transport_status="timeout", latency_ms=60_000)]).ok()
    assert counts(project)["latency_ms"] == {"median": median, "p95": p95, "max": size, "count": size, "timeouts": 1}
    assert f"max {size} ms ({size} responses, 1 timeout)" in said(project)


def test_what_was_not_recorded_is_unavailable(project):
    project.score().ok()
    figures = read_run(Publication(Project(project.root)), "pets/v1/run-1").readout.figures["a"]
    known = {name for name, figure in figures.items() if figure.value is not None}
    counted = {"attempts", "failed-transports", "missing-cells", "class-plain", "class-tricky"}
    counted |= {"wrong-animal", "wrong-name", "macro-f1-animal"}
    assert known == counted | {"task-acceptance", "first-attempt-acceptance", "schema-pass"}
    assert figures["task-acceptance"].anchor == "a.task-acceptance"


def test_a_case_counts_by_the_configurations_that_ran_it_if_two_did(project):
    project.add_kit(cases=[case(n) for n in range(1, 5)])
    rows = [row(1, "a"), wrong(1, "b"), wrong(2, "a"), wrong(2, "b"), wrong(3, "a"), *(row(4, name) for name in "abc")]
    project.score(rows).ok()
    readout = project.readout()
    assert (readout["disagreements"], readout["never_accepted"]) == (["c1"], ["c2"])
    assert (list(readout["same_wrong_answer"]), readout["cases_left_out"]) == (["c2"], 1)


def test_results_case_by_case(project):
    project.add_kit(cases=[case(n) for n in range(1, 7)])
    results = {"a": ["++", "+-", "--", "--", "++", "++"], "b": ["+-", "++", "--", "-?", "++", ""]}
    make = {"+": row, "-": wrong, "?": lambda *identity: row(*identity, output=answer(4, name=None))}
    rows = [
        make[mark](number, name, repetition)
        for name, cases in results.items()
        for number, marks in enumerate(cases, 1)
        for repetition, mark in enumerate(marks, 1)
    ]
    project.score(rows).ok()
    readout = project.readout()
    first, second = readout["configurations"]
    assert first["cases"] == {"always": 3, "sometimes": 1, "never": 2, "of": 6}
    assert second["classes"] == {
        "plain": {"count": 5, "of": 8, "missing_cells": 0},
        "tricky": {"count": 0, "of": 2, "missing_cells": 2},
    }
    assert second["field_failures"] == {"animal": 4, "name": 1}
    assert [tuple(found.values()) for found in second["confusions"]] == [
        ("animal", '"cat"', '"unknown"', 1),
        ("animal", '"dog"', '"unknown"', 3),
    ]
    assert readout["pair"] == {"first_better": ["c1"], "second_better": ["c2"], "difference": None}
    assert (readout["cases_compared"], readout["cases_left_out"]) == (5, 1)
    assert readout["never_accepted"] == ["c3", "c4"]
    assert readout["same_wrong_answer"] == {"c3": {"animal": '"unknown"'}}
    for words in (
        "accepted 7 of 12 (58.3%)",
        "by class plain 5 of 8, tricky 0 of 2 (2 missing)",
        "field failures animal 4, name 1",
        'a did better on 1 case: "c1"',
        'Never accepted in this run: "c3", "c4"',
        'check the expected answer: "c3"',
        "not compared: 1 case",
    ):
        assert words in said(project)


def test_a_notice_travels_with_the_figures(project):
    project.score().ok()
    project.release().ok()
    notice(project, "withdrawal")
    assert project.readout()["status"] == "withdrawn"
    assert "Status: withdrawn" in said(project)
    assert "withdrawn)" in project.run("compare", RECEIPT, RECEIPT).ok().out


def test_a_refusal_is_json_too(project):
    assert "no such receipt" in project.run("readout", "pets/v1/x", "--json").refused().json()["problems"][0]["cause"]


@pytest.mark.parametrize(
    ("count", "of", "text"),
    [(0, 5, "0%"), (5, 5, "100%"), (1, 16, "6.3%"), (1, 3000, "<0.1%"), (2999, 3000, ">99.9%"), (1, 2, "50.0%")],
)
def test_nothing_rounds_to_all_or_none(count, of, text):
    assert NumberStyle().percent(count, of) == text


@pytest.mark.parametrize(
    ("amount", "text"),
    [("1234.565", "$1,234.57"), ("0.5", "$0.50"), ("0.0822144", "$0.0822"), ("1E-9", "$0.000000001"), ("0", "$0.00")],
)
def test_money(amount, text):
    assert NumberStyle().usd(Decimal(amount)) == text


def test_numbers_in_another_language():
    assert NumberStyle(decimal=",", group=".").number(1234.5) == "1.234,5"
