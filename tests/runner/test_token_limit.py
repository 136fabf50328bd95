"""A token limit that lets no answer through stops the run early, and raising it loses nothing."""

import re
import shlex

import pytest

from tests.runner.runs import ATTEMPTS, PAIR, RECEIPT, assert_all_accepted, right_answer, rows, widen
from tests.support.gateway import completion
from tests.support.projects import snapshot


@pytest.fixture
def project(project):
    widen(project, 20)
    return project


def reasoning(gateway, models, content=None):
    def script(request):
        cap = request.body.get("max_tokens") or request.body["max_completion_tokens"]
        return completion(content, "length") if request.model in models and cap < 1000 else right_answer(request)

    gateway.script = script


@pytest.mark.parametrize(
    ("models", "content", "options"),
    [
        (["model-b"], None, ()),
        (["model-b"], "<think>First, the", ("--concurrency", "32")),
        (["model-a", "model-b"], "", ("--omit", "max_tokens", "--param", "max_completion_tokens=300")),
    ],
)
def test_the_run_stops_early_and_its_advice_works(project, gateway, models, content, options):
    reasoning(gateway, models, content)
    said = project.run(*PAIR, *options).refused("cut off by the token limit").err
    paid_for = rows(project)
    assert len(paid_for) == len(gateway.requests) <= 10
    project.run(*PAIR, *options, *shlex.split(re.search("Add (--resume .*?) to the command", said)[1])).ok()

    assert_all_accepted(project, 40)
    empty = [row for row in paid_for if row["model_id"] in models]
    assert rows(project, "runs/run-1/attempts.set-aside-1.jsonl") == empty
    assert all(row in rows(project) for row in paid_for if row not in empty)
    assert len(gateway.requests) == 40 + len(empty)
    before, after = project.json("runs/run-1/attempts.set-aside-1.manifest.json"), project.json(RECEIPT)["manifest"]
    assert 300 in before["configurations"][1]["parameters"].values()
    assert 4000 in after["configurations"][1]["parameters"].values()
    assert re.search(r"None of its 5 earlier attempts reached an answer within max\w+ 300", after["notes"])


def test_resuming_with_the_same_limit_pays_for_nothing_unless_it_is_meant(project, gateway):
    reasoning(gateway, ["model-b"])
    project.run(*PAIR).refused()
    before = snapshot(project.root)
    project.run(*PAIR, "--resume").refused("--param b:max_tokens=4000")
    project.run(*PAIR, "--resume", "--param", "max_tokens=4000").refused('model "a"', "parameters have changed")
    project.run(*PAIR, "--resume", "--param", "b:max_tokens=4000", "--dry-run").ok()
    assert (snapshot(project.root), len(gateway.requests)) == (before, 10)
    project.run(*PAIR, "--resume", "--keep-going").ok()
    assert (project.json(RECEIPT)["totals"]["task_acceptance"], len(gateway.requests)) == ({"count": 20, "of": 40}, 40)
    project.run(*PAIR, "--resume", "--param", "b:max_tokens=4000").refused("parameters have changed")


def test_a_limit_that_is_still_too_low_can_be_raised_again(project, gateway):
    reasoning(gateway, ["model-b"])
    project.run(*PAIR).refused()
    project.run(*PAIR, "--resume", "--param", "b:max_tokens=600").refused("cut off")
    project.run(*PAIR, "--resume", "--param", "b:max_tokens=1200").ok()
    assert_all_accepted(project, 40)
    assert [len(rows(project, ATTEMPTS.replace(".", f".set-aside-{number}."))) for number in (1, 2)] == [5, 5]


def test_once_a_reply_has_come_through_cut_off_ones_are_results(project, gateway):
    gateway.script = lambda request: right_answer(request) if request.number <= 2 else completion("", "length")
    assert "the token limit cut 19 outputs of a" in project.run(*PAIR).ok().err
