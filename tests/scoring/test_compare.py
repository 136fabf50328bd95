import pytest

from tests.scoring.helpers import revise
from tests.support.projects import case, configuration, manifest, row

RUNS = ("pets/v1/run-1", "pets/v1/run-2")


def results(**marks):
    """`c1="+-"`: case 1 was accepted once and then failed."""
    return [
        row(int(name[1]), "a", repetition) | ({"output": ""} if mark == "-" else {})
        for name, each in marks.items()
        for repetition, mark in enumerate(each, 1)
    ]


def test_what_moved_is_judged_by_each_cases_share(project):
    project.add_kit(cases=[case(n) for n in range(1, 6)])
    project.score(results(c1="+-", c2="++", c3="+-", c4="+")).ok()
    project.score(results(c1="+", c2="++-", c3="++--", c5="+"), manifest("a", run_id="run-2")).ok()
    [retest] = project.run("compare", *RUNS, "--json").ok().json()["configurations"]
    assert retest["improved"] == [{"case_id": "c1", "before": [1, 2], "after": [1, 1]}]
    assert retest["regressed"] == [{"case_id": "c2", "before": [2, 2], "after": [2, 3]}]
    assert (retest["unchanged"], retest["left_out"], retest["same_key"]) == (1, 2, True)
    assert "Regressed: 1 case\n  c2: 2 of 2 -> 2 of 3\nUnchanged: 1 case" in project.run("compare", *RUNS).ok().out


def run_of(project, run_id, models):
    configurations = [configuration(name, model_id=model) for name, model in models.items()]
    project.score([row(1, name) for name in models], manifest(run_id=run_id, configurations=configurations)).ok()


@pytest.mark.parametrize(
    ("before", "after", "pairs", "unmatched"),
    [
        ({"a": "m", "b": "n"}, {"a": "n", "b": "m"}, ["ba", "ab"], []),
        ({"a": "m", "b": "m"}, {"b": "m", "a": "m"}, ["bb", "aa"], []),
        ({"a": "m", "b": "n"}, {"a": "m2", "c": "o"}, ["aa"], ["b", "c"]),
        ({"a": "m"}, {"z": "n"}, ["az"], []),
    ],
)
def test_configurations_are_matched_by_model_before_id(project, before, after, pairs, unmatched):
    run_of(project, "run-1", before)
    run_of(project, "run-2", after)
    found = project.run("compare", *RUNS, "--json").ok().json()
    assert [retest["before"]["id"] + retest["after"]["id"] for retest in found["configurations"]] == pairs
    assert found["unmatched"] == unmatched


def test_runs_with_nothing_in_common(project):
    run_of(project, "run-1", {"a": "m", "b": "n"})
    run_of(project, "run-2", {"c": "o"})
    project.run("compare", *RUNS).refused("no model in common")
    project.add_kit("kits/other/v1").score(kit="other").ok()
    project.run("compare", RUNS[0], "other/v1/run-1").refused("two runs of one kit")


def test_across_versions_only_the_same_questions_are_compared(project):
    project.score(results(c1="-", c2="-", c3="+")).ok()
    revise(project, [case(3), case(2), case(1, input="Reworded.")]).score(results(c1="+", c2="+", c3="+")).ok()
    out = project.run("compare", RUNS[0], "pets/v2/run-1").ok().out
    assert "Improved: 1 case\n  c2: 0 of 1 -> 1 of 1\nUnchanged: 1 case" in out
    assert "their input changed: 1 case" in out
    assert "a change may come from the answer key" in out
