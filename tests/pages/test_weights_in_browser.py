"""Links into a run's page land in view in real Chromium, whatever it has folded or moved."""

import pytest
from playwright.sync_api import expect

from generator.pages.theme import Theme
from tests.support.projects import KIT, REPOSITORY, make_project, row

RULES = """text => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return [...sheet.cssRules].map(rule => rule.cssText.replace(/\\s*([,:(){};/])\\s*/g, "$1").replace(/\\s+/g, " "));
}"""


@pytest.fixture(scope="module")
def ranked(tmp_path_factory):
    """Twelve models, the worst first."""
    project = make_project(tmp_path_factory.mktemp("ranked"))
    rows = [row(n, f"x/m{m}", **({} if n <= m // 4 + 1 else {"output": "No."})) for m in range(12) for n in (1, 2, 3)]
    project.add_kit().score(rows).ok()
    project.publish()
    return project.site / KIT / "receipts/run-1/index.html"


def test_a_pair_with_no_anchor_leads_to_the_cases_that_it_won(visit, ranked):
    page = visit(ranked)
    page.goto(f"{page.url}#x-m11.wins-over-x-m3")
    expect(page.locator("#matrix output")).to_contain_text("2 of 3")
    expect(page.locator(".matrix thead span:visible")).to_have_text(["scripted-x/m11", "scripted-x/m3"])


def test_a_link_to_a_folded_figure_opens_its_table(visit, ranked):
    page = visit(ranked, java_script_enabled=False)
    figure = page.locator("[id='x-m3.first-attempt-acceptance']")
    expect(figure).to_be_hidden()
    page.goto(f"{page.url}#x-m3.first-attempt-acceptance")
    expect(figure).to_be_in_viewport()


def test_a_minified_style_sheet_has_the_rules_of_its_source(visit, ranked):
    page = visit(ranked, bypass_csp=True)
    for source in (REPOSITORY / "templates/assets").glob("*.css"):
        (built,) = ranked.parents[5].glob(f"assets/{source.stem}.*.css")
        texts = [file.read_text(encoding="utf-8") for file in (source, built)]
        if source.name == "site.css":
            texts[0] += Theme().colours.css + Theme().text("bars.css")
        rules = [page.evaluate(RULES, text) for text in texts]
        assert rules[0] == rules[1] != [], source.name
