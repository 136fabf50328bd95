"""docs/tutorial.md, docs/new.md and docs/recipes.md, followed to the letter."""

import csv
import re
from pathlib import Path

import pytest

from tests.authoring.following import follow, page

RECIPES = {section.partition("\n")[0]: section for section in page("recipes.md").split("\n## ")[1:]}


def test_the_tutorial_leads_to_a_cited_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    here = follow(page("tutorial.md"), monkeypatch)
    guide = here.page("guides/measures/index.html")
    assert re.search(
        r'<a [^>]*href="[^"]*measures/v1/receipts/first/[^"]*#small.task-acceptance"[^>]*>(<span[^>]*>)?4 of 6', guide
    )
    assert "close enough" in here.page("kits/measures/v2/index.html")
    assert not (here.site / "kits/sample").exists()


def test_starting_from_cases_gives_a_kit_that_can_be_run(started, monkeypatch):
    monkeypatch.chdir(started.root)
    follow(page("new.md"), monkeypatch)
    started.run("run", "units", "--mode", "instructional").ok()


def fill_in_the_sheet(lead):
    if "fill in its `verdict` column" in lead:
        rows = list(csv.DictReader(Path("review.csv").read_text(encoding="utf-8-sig").splitlines()))
        with open("review.csv", "w", newline="", encoding="utf-8") as stream:
            sheet = csv.DictWriter(stream, list(rows[0]))
            sheet.writeheader()
            sheet.writerows(row | {"verdict": "poor" if "Rules are rules" in str(row) else "good"} for row in rows)


def test_each_kind_of_evaluation_has_a_recipe():
    kinds = ["Multiple choice", "Extraction", "Classification", "A judge", "Human review"]
    kinds += ["Equivalent answers in mathematics", "Tool calls", "Retrieval (RAG)", "An agent", "A gate in CI"]
    assert list(RECIPES) == kinds


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_gives_what_it_says_and_can_be_published(started, monkeypatch, title):
    if "math_verify" in RECIPES[title]:
        pytest.importorskip("math_verify")
    monkeypatch.chdir(started.root)
    assert "```text" in RECIPES[title]
    follow(RECIPES[title], monkeypatch, fill_in_the_sheet)
    started.publish()
