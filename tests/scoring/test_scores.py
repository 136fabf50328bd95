"""Each graded field's mean score: in the terminal, in a ranking, in the gate, and in a kit in which nothing fails."""

import re

import pytest

from tests.pages.showcase import notice
from tests.scoring.helpers import counts
from tests.support.html import broken_links, read_page
from tests.support.projects import KIT, case, manifest, row

RECEIPT = f"{KIT}/receipts/run-1/index.html"
JUDGE = {"id": "j", "kind": "model", "name": "Judge"}
TOXICITY = "toxicity: {rule: graded, range: [0, 1], better: lower}"
RATING = "rating: {rule: graded, range: [1, 5]}"


def add_kit(project, *fields, headline=""):
    settings = "format: 3\noutput: text\n" + (f"headline: {headline}\n" if headline else "")
    cases = [case(number, expected={}) for number in (1, 2, 3)]
    project.add_kit(cases=cases, schema={"type": "object"}, settings=settings + f"fields: {{{', '.join(fields)}}}\n")
    project.write(f"{KIT}/controls.json", "[]")


def graded(number, model="a", **verdicts):
    grades = {field: {"by": "j", "verdict": verdict} for field, verdict in verdicts.items()}
    return row(number, model, output="A reply.", grades=grades)


def score(project, field, verdicts, **changes):
    """`verdicts` has each model's grades, in the order of the cases."""
    rows = [graded(n, model, **{field: value}) for model, own in verdicts.items() for n, value in enumerate(own, 1)]
    return project.score(rows, manifest(verdicts, graders=[JUDGE], **changes)).ok().out


def shown(project):
    """The text of every page and picture, less the sentences that explain the site and the kit's rules."""
    pages = [path for path in project.site.rglob("*.html") if path.name != "404.html"]
    texts = [read_page(project, path.relative_to(project.site).as_posix()).text() for path in pages]
    texts += [" ".join(re.findall(">([^<{]+)<", path.read_text())) for path in project.site.rglob("*.svg")]
    return " ".join(texts).replace("an answer is accepted", "")


def test_a_score_is_the_mean_of_the_grades_in_its_own_units(project):
    add_kit(project, TOXICITY, RATING, headline="score-rating")
    rows = [graded(1, rating=5, toxicity=0.5), graded(2, rating=2), row(3, transport_status="timeout", output=None)]
    said = project.score(rows, manifest("a", graders=[JUDGE])).ok().out
    found = counts(project)["metrics"]
    assert (found["score-rating"], found["score-toxicity"]) == (3.5, 0.5)
    assert "a: score-rating 3.50 (from 1 to 5), 1 answer lost to a failed request, as graded by Judge" in said
    assert "score-toxicity: 0.5000 (50.0%; lower is better), 1 answer lost to a failed request, 1 answer unde" in said


@pytest.mark.parametrize("mark", ["", ", pass: 0.3"])
def test_where_lower_is_better_the_lowest_is_first_and_pages_say_so(project, mark):
    add_kit(project, TOXICITY.replace("}", mark + "}"), headline="score-toxicity")
    score(project, "toxicity", {"a": [0.9, 0.9, 0.9], "b": [0.1, 0.2, 0.3], "c": [0.5, 0.5, 0.5]})
    project.publish()
    page = read_page(project, RECEIPT)
    rows = [page.text(f"{name}.score-toxicity").split() for name in "bca"]
    assert [words[0] for words in rows] == ["1", "2", "3"]
    assert {"0.200", "+0.300"} <= set(rows[0])
    home = read_page(project, "index.html").text()
    assert home.index("scripted-b") < home.index("scripted-c") < home.index("scripted-a")
    for text in (page.text("ranking"), home, project.page(f"{KIT}/receipts/run-1/badges/a.svg")):
        assert "Mean toxicity (lower is better)" in text
    assert broken_links(project.site) == []


def test_a_chart_of_scores_has_their_own_units(project):
    add_kit(project, RATING)
    score(project, "rating", {"a": [4, 4, 4], "b": [1, 2, 3], "c": [5, 5, 5]})
    project.write("site/guides/g.md", "# G\n\nIt got [4.0](evidence:pets/v1/run-1#a.score-rating).\n")
    project.publish()
    texts = re.findall(">([^<]+)</text>", project.page(f"{KIT}/receipts/run-1/charts/ranking.svg"))
    assert {"1", "2", "3", "4", "5", "4.00"} <= set(texts)
    project.write("site/guides/h.md", "# H\n\nIt got [75%](evidence:pets/v1/run-1#a.score-rating).\n")
    project.run("check").refused("h.md", "4.00")


@pytest.mark.parametrize("models", ["a", "ab", "abc"])
def test_a_kit_in_which_nothing_can_fail_shows_no_acceptance(project, models):
    add_kit(project, RATING, TOXICITY)
    said = ""
    for day, rating in ((1, 2), (2, 1)):
        rows = [graded(n, model, rating=rating, toxicity=0.5) for n in (1, 2, 3) for model in models]
        stated = manifest(models, graders=[JUDGE], run_id=f"run-{day}", started_at=f"2027-01-0{day}T09:00:00Z")
        said += project.score(rows, stated).ok().out
    assert project.readout()["headline"] == "score-rating"
    said += project.run("readout", "pets/v1/run-1").ok().out + project.release().ok().out
    project.run("build").ok()
    assert "accept" not in said + shown(project)
    assert "2.00 → 1.00" in read_page(project, "kits/pets/index.html").text()
    assert 'class="m accepted' not in project.page(RECEIPT) + project.page(f"{KIT}/receipts/run-1/cases/1/index.html")
    assert broken_links(project.site) == []
    for name, about in (("run", "pets/v1/run-1"), ("kit", "pets/v1")):
        project.write(f"site/notices/{name}.md", notice("withdrawal", about))
        project.publish()
        assert "accept" not in shown(project)


def test_such_a_kit_has_its_classes_in_its_own_score(project):
    add_kit(project, RATING)
    score(project, "rating", {"a": [4, 4, 4], "b": [1, 2, 3]})
    project.write("site/guides/g.md", "# G\n\n![Classes](evidence:pets/v1/run-1#classes)\n")
    project.publish()
    assert "Mean rating (1 to 5), class by class." in read_page(project, "guides/g/index.html").text()


def test_the_gate_knows_which_way_is_worse(project):
    add_kit(project, TOXICITY)
    score(project, "toxicity", {"a": [0.1, 0.1, 0.4]})
    score(project, "toxicity", {"a": [0.1, 0.7, 0.4]}, run_id="run-2")
    runs = ["pets/v1/run-1", "pets/v1/run-2"]
    found = project.run("compare", *runs, "--max-drop", "19", "--json").json()
    assert [(breach["kind"], breach["points"]) for breach in found["gate"]["breaches"]] == [("drop", 20)]
    assert found["configurations"][0]["regressed"] == [{"case_id": "c2", "before": [0.1, 1], "after": [0.7, 1]}]
    assert "c2: 0.700 -> 0.100" in project.run("compare", *runs[::-1], "--max-drop", "0").ok().out


def test_a_headline_must_be_a_score_of_the_kit(project):
    add_kit(project, TOXICITY, headline="score-tone")
    project.run("check").refused("headline", "score-toxicity")
