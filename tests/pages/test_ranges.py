"""A figure with undecided answers is a range wherever it is shown, until the suggested review settles it."""

import csv
import json
import re
import shlex

import pytest

from tests.support.projects import cli, make_project

RUN = "kits/k/v1/receipts/r/"
REPLIES = {
    "chatty": ["Answer: 6", "Answer: 7", "Answer: 8", "Answer: $9\\pi$", "Answer: 10\nAnswer: 1",
               "She has 11 left.", "1", "1"],
    "terse": ["6", "7", "1", "1", "1", "1", "1", "1"],
}  # fmt: skip
RANGE, COUNTS = "37.5 to 75.0%", "3 to 6 of 8"


def add(project):
    rows = [
        {"model": model, "question": f"Q{number}", "answer": 6 + number, "output": reply}
        for model, replies in REPLIES.items()
        for number, reply in enumerate(replies)
    ]
    return project.run("add", "k", project.write("m.jsonl", rows), "--run-id", "r").ok().out


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("ranges"))
    add(project)
    link = "(evidence:k/v1/r#chatty.task-acceptance)"
    texts = ["", "%", "=", RANGE, COUNTS, "between 37.5% and 75%"]
    project.write("site/guides/g.md", "# G\n\n" + "".join(f"See [{text}]{link}.\n\n" for text in texts))
    project.publish()
    return project


def test_pages_and_charts_show_the_range(published):
    charts = [str(path.relative_to(published.site)) for path in published.site.glob("kits/k/v1/**/ranking*.svg")]
    assert charts
    for path in ("index.html", "kits/k/v1/index.html", f"{RUN}index.html", *charts):
        page = published.page(path)
        assert RANGE in page, path
        assert 'class="open"' in page, path
        assert ">37.5%<" not in page, path


def test_a_badge_and_the_data_show_the_range(published):
    [run] = json.loads(published.page("evidence.json"))["kits"][0]["receipts"]
    figures = {figure["id"]: figure for figure in run["figures"]}
    chatty, terse = figures["chatty.task-acceptance"], figures["terse.task-acceptance"]
    assert (chatty["value"], chatty["high"], chatty["text"]) == ("3", "6", f"{COUNTS} (3 answers undecided)")
    assert terse["high"] is None
    assert f"{COUNTS} accepted" in published.page(run["configurations"][0]["badge"])
    entry = published.readout("k/v1/r")["configurations"][0]
    assert (entry["ranges"]["task-acceptance"], entry["ungraded"]) == ([0.375, 0.75], 3)


def test_a_citation_is_filled_with_the_range(published):
    text = re.sub("<[^>]*>", "", published.page("guides/g/index.html"))
    assert (text.count(f"See {COUNTS}"), text.count(f"See {RANGE}")) == (2, 2)
    assert f"chatty got {COUNTS} right ({RANGE})" in text


def test_a_case_says_why_an_answer_is_undecided(published):
    pages = "".join(page.read_text("utf-8") for page in (published.site / RUN).rglob("*.html"))
    for reason in ("The final answer, ", "The reply marks more than one answer", "The reply gives no clear final"):
        assert f"answer: undecided. {reason}" in pages


def test_the_terminal_shows_undecided_replies_and_the_command_that_settles_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = make_project(tmp_path / "a project")
    said = add(project)
    assert f"chatty: accepted 3 of 8 ({RANGE}), 3 answers undecided" in said
    assert 'chatty, case "case-6": expected "11", and the reply has "She has 11 left."' in said
    [command] = re.findall("evidence-generator (review .*)", said)
    sheet = re.search("Wrote (.*): 3 outputs", cli(*shlex.split(command)).ok().out)[1]
    with open(sheet, encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    with open(sheet, "w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"verdict": "yes" if "11 left" in row["output"] else "no"} for row in rows)
    said = project.run("review", "k/v1/r", "--grades", sheet, "--by", "Ann").ok().out
    assert "chatty: accepted 4 of 8 (50.0%), 3 answers settled by a grade, as graded by Ann" in said
    assert "undecided" not in said


def test_macro_f1_does_not_count_an_undecided_label_as_right(tmp_path):
    project = make_project(tmp_path)
    pairs = [("good", "good"), ("good", "It is not good."), ("bad", "bad"), ("bad", "bad")]
    rows = [{"question": f"Q{n}", "answer": key, "output": reply} for n, (key, reply) in enumerate(pairs)]
    project.run("add", "k", project.write("m.jsonl", rows), "--run-id", "r").ok()
    [entry] = project.readout("k/v1/r")["configurations"]
    assert entry["ranges"]["macro-f1-answer"] == pytest.approx([(2 / 3 + 4 / 5) / 2, 1])
