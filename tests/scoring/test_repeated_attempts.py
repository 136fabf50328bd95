"""pass@k and pass^k, against their definitions: the share of all draws of k answers with any, or all, right."""

import random
from itertools import combinations
from statistics import mean

import pytest

from tests.scoring.helpers import counts
from tests.support.html import broken_links, read_page
from tests.support.projects import KIT, answer, case, manifest, row

RECEIPT = f"{KIT}/receipts/run-1/index.html"


def settings(headline="task-acceptance"):
    return f"format: 3\nheadline: {headline}\nfields: {{animal: equals, name: equals}}\n"


def rows_of(endings, configuration="a"):
    """A word for each case, with a letter for each repetition: right, wrong, timed out, or - for no row."""
    changes = {"r": {}, "t": {"transport_status": "timeout", "output": None}}
    return [
        row(number, configuration, repetition, **changes.get(letter, {"output": answer(number, name="Rex")}))
        for number, word in enumerate(endings, 1)
        for repetition, letter in enumerate(word, 1)
        if letter != "-"
    ]


def score(project, endings, headline="task-acceptance"):
    project.add_kit(cases=[case(number) for number in range(1, len(endings) + 1)], settings=settings(headline))
    return project.score(rows_of(endings), manifest("a", repetitions=len(endings[0]))).ok().out


def test_the_published_values(project):
    score(project, ["rrr"] * 26 + ["rrw", "rww", "wrw", "www"])
    found = counts(project)["metrics"]
    assert [found[f"pass-all-{k}"] for k in (1, 2, 3)] == pytest.approx([41 / 45, 79 / 90, 13 / 15])
    assert [found[f"pass-any-{k}"] for k in (1, 2, 3)] == pytest.approx([41 / 45, 17 / 18, 29 / 30])


@pytest.mark.parametrize("seed", range(8))
def test_each_is_the_mean_over_every_draw_of_the_answers_that_came(project, seed):
    rng = random.Random(seed)
    endings = ["rwrrw", *("".join(rng.choices("rwt-", (4, 4, 1, 1), k=5)) for _ in range(6))]
    score(project, endings)
    found = counts(project)["metrics"]
    came = [[letter == "r" for letter in word if letter in "rw"] for word in endings]
    for k in range(1, 6):
        for name, holds in (("any", any), ("all", all)):
            by_case = [mean(map(holds, combinations(answers, k))) for answers in came if len(answers) >= k]
            assert found[f"pass-{name}-{k}"] == pytest.approx(mean(by_case))


def test_a_case_with_too_few_verdicts_is_left_out_and_counted(project):
    said = score(project, ["rr", "rw", "rt"], "pass-all-2")
    assert "pass-all-2 0.5000 (50.0%), 1 answer lost to a failed request, 1 case left out for too few verdicts" in said


def test_an_undecided_answer_makes_a_range(project):
    project.add_kit(settings="format: 3\nfields: {animal: equals, name: equals, tone: graded}\n")
    graded = {"grades": {"tone": {"by": "j", "verdict": True}}}
    rows = [row(1, "a", 1, **graded), row(1, "a", 2, **graded), row(1, "a", 3), row(2, "a", 1)]
    project.score(rows, manifest("a", graders=[{"id": "j", "kind": "person", "name": "Ann"}])).ok()
    found = counts(project)["ranges"]
    assert (found["pass-all-2"], found["pass-all-3"]) == (pytest.approx([1 / 3, 1]), [0, 1])


def test_a_run_with_too_few_repetitions_has_no_value(project):
    assert "pass-any-12 unavailable, 2 cases left out" in score(project, ["rr", "rw"], "pass-any-12")
    project.publish()
    assert "unavailable" in read_page(project, RECEIPT).text("a.pass-any-12")


def test_a_run_of_single_answers_has_none(project):
    score(project, ["r", "w"])
    assert not [name for name in counts(project)["metrics"] if name.startswith("pass-")]


@pytest.mark.parametrize("headline", ["pass-any-0", "pass-any-02", "pass-any", "pass-some-2"])
def test_a_mistyped_headline_is_refused(project, headline):
    project.add_kit(settings=settings(headline)).score().refused("headline", "pass-any-2")


def test_it_can_lead_a_ranking_and_be_cited(project):
    """By acceptance, b would be first."""
    project.add_kit(settings=settings("pass-any-2"))
    endings = {"a": ["rw", "wr", "rw"], "b": ["rr", "rr", "ww"], "c": ["rw", "ww", "ww"]}
    project.score([found for name, words in endings.items() for found in rows_of(words, name)]).ok()
    cited = "It has [0.667](evidence:pets/v1/run-1#b.pass-any-2), and [%](evidence:pets/v1/run-1#b.pass-all-1)."
    project.write("site/guides/g.md", f"# G\n\n{cited}\n")
    project.publish()
    page = read_page(project, RECEIPT)
    assert [page.text(f"{name}.pass-any-2").split()[:3] for name in "abc"] == [
        ["1", "scripted-a", "1.000"],
        ["2", "scripted-b", "0.667"],
        ["3", "scripted-c", "0.333"],
    ]
    assert "pass@2 is the chance" in page.text()
    assert "66.7%" in read_page(project, "guides/g/index.html").text()
    assert "pass@2 0.667" in project.page(f"{KIT}/receipts/run-1/badges/b.svg")
    assert broken_links(project.site) == []


def test_a_hundred_repetitions_make_a_short_list(project):
    said = score(project, ["rw" * 50, "r" + "w" * 99], "pass-any-37")
    assert [line.split(":")[0].strip() for line in said.splitlines()[-2:]] == ["pass-any-100", "pass-all-100"]
    found = counts(project)["metrics"]
    assert (found["pass-any-100"], found["pass-any-37"]) == (1, pytest.approx((1 + 0.37) / 2))
    project.publish()
    assert len([name for name in read_page(project, RECEIPT).values("id") if ".pass-" in name]) == 34
