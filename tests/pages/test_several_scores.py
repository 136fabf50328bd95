"""Pages of a kit with several scores, in which one that is not the headline gets worse."""

import pytest

from tests.authoring.adding import add
from tests.support.browser import check_access
from tests.support.html import read_page
from tests.support.projects import make_project


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("scores"))
    marks = ("--verdict", "faithfulness", "recall", "--pass", "faithfulness=0.3", "--pass", "recall=0.3")
    for run, day, recall in (("r", 1, 0.75), ("later", 2, 0.375)):
        rows = [{"question": f"Q{n}", "output": "A", "faithfulness": 0.9, "recall": recall} for n in range(2)]
        add(project, rows, *marks, "--model", "m", "--date", f"2027-01-0{day}", run=run).ok()
    project.publish()
    return project


def test_two_results_are_level_only_in_a_named_measure(site, visit):
    page = visit(site.site / "kits/k/v1/compare/index.html")
    assert page.inner_text("#verdict .lede") == "Mean faithfulness: m (later) is level with m (r)."
    assert page.locator("#scores tr", has_text="recall").locator("td").all_inner_texts() == ["0.375", "0.750"]
    check_access(page)


def test_a_model_s_page_shows_the_score_that_got_worse(site):
    page = read_page(site, "models/m/index.html")
    assert "Mean recall 0.750 → 0.375 (worse)" in page.text("results")
    assert "Regressed (Mean faithfulness) 0 cases Unchanged (Mean faithfulness): 2." in page.text()


def test_the_mean_of_unlike_scores_is_folded(site, visit):
    page = visit(site.site / "kits/k/v1/receipts/r/index.html")
    assert page.locator('[id="m.score-recall"]').is_visible()
    assert page.locator('details:not([open]) [id="m.score"]').text_content().startswith("0.825 ")
