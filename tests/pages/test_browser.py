"""The pages in real Chromium."""

import pytest

from tests.pages.showcase import PLANTED
from tests.support.browser import check_access, scrolls_sideways, serving

RECEIPT = "kits/support-extraction/v1/receipts/demo"
EVERY_KIND = [
    "index.html",
    "404.html",
    "releases/index.html",
    "releases/0002/index.html",
    "guides/choosing/index.html",
    "guides/retired/index.html",
    "kits/pets/index.html",
    "kits/pets/v2/index.html",
    "kits/pets/v1/cases/1/index.html",
    "kits/gone/v1/index.html",
    "kits/pets/v1/receipts/run-1/index.html",
    "kits/pets/v1/receipts/five/index.html",
    "kits/pets/v1/receipts/five/cases/1/index.html",
    "kits/pets/v1/receipts/repeated/index.html",
    "kits/pets/v1/receipts/withdrawn/cases/1/index.html",
    "kits/pets/v1/receipts/removed/index.html",
    "kits/many/v1/receipts/run-1/cases/2/index.html",
    f"{RECEIPT}/index.html",
    "fr/kits/feedback-evaluation/v1/index.html",
    "fr/kits/feedback-evaluation/v1/receipts/demo/index.html",
]


@pytest.fixture(scope="module")
def served(showcase):
    yield from serving(showcase.site)


@pytest.mark.parametrize("url", EVERY_KIND)
def test_axe_finds_nothing_and_a_phone_does_not_scroll_sideways(visit, served, url):
    page = visit(served + url, bypass_csp=True)
    check_access(page)


@pytest.mark.parametrize("from_disk", [True, False])
def test_a_reader_with_no_script_reaches_a_raw_output_in_one_click(visit, showcase, served, from_disk):
    root = showcase.site.as_uri() + "/" if from_disk else served
    page = visit(f"{root}{RECEIPT}/index.html", java_script_enabled=False)
    assert page.locator(".card").first.evaluate("card => getComputedStyle(card).borderRadius") == "8px"
    assert not page.locator("input:visible, button:visible, select:visible").count()
    page.locator(".matrix a.parse").first.click()
    assert "parse failure" in page.locator(".output:target, .output:has(:target)").inner_text()
    assert all(url.startswith(root) for url in page.requested)


def test_the_first_screen_says_what_happened_and_what_that_does_not_show(visit, showcase):
    page = visit(showcase.site / RECEIPT / "index.html")
    for selector in ("h1", ".mode", ".card >> nth=1", ".caveat"):
        box = page.locator(selector).bounding_box()
        assert box["y"] + box["height"] <= 800, selector


def test_the_matrix_fits_one_screen_and_no_mark_depends_on_colour(visit, showcase):
    page = visit(showcase.site / RECEIPT / "index.html")
    assert page.locator("#matrix").bounding_box()["height"] <= 720
    marks = page.locator(".matrix a.m").evaluate_all("marks => marks.map(m => [m.className, m.textContent])")
    assert len(marks) == 180
    assert len({tuple(mark) for mark in marks}) == len({sign for _, sign in marks}) == 5


@pytest.mark.parametrize(("url", "selector"), [("index.html", ".matrix tbody tr"), ("cases/1/index.html", ".case")])
def test_filters_and_search_narrow_the_cases_on_screen_and_on_paper(visit, showcase, url, selector):
    page = visit(showcase.site / RECEIPT / url)
    shown = page.locator(f"{selector}:visible")
    page.get_by_role("button", name="Where they disagree").click()
    page.get_by_text("Matching cases").wait_for()
    assert shown.count() == len(showcase.readout("support-extraction/v1/demo")["disagreements"]) < 30
    page.get_by_role("button", name="Where they disagree").click()
    page.get_by_role("searchbox").fill("conflicting")
    page.wait_for_url("**?q=conflicting*")
    page.locator(".explorer:not([aria-busy])").wait_for()
    assert shown.count() == 6
    assert page.locator("output").inner_text() == "Matching cases: 6 of 30."
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 720, "height": 1000})
    assert shown.count() == 6
    assert not scrolls_sideways(page)


def test_a_copy_button_copies(visit, served):
    page = visit(f"{served}kits/many/v1/receipts/run-1/index.html", permissions=["clipboard-read", "clipboard-write"])
    page.locator("#cite button").nth(1).click()
    page.get_by_text("Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()").endswith("run-1/index.html#a.task-acceptance)")


def test_the_404_page_is_styled_at_any_depth(visit, served):
    page = visit(f"{served}a/b/missing")
    assert page.locator("h1").inner_text() == "No such page"
    assert page.evaluate("getComputedStyle(document.querySelector('main')).maxWidth") != "none"
    assert page.requested == [f"{served}a/b/missing"]


def test_a_renamed_guide_leads_to_its_new_address(visit, served):
    page = visit(f"{served}guides/old-name/index.html")
    page.wait_for_url(f"{served}guides/new-name/index.html")
    assert page.locator("h1").inner_text() == "New"


def test_planted_markup_is_text_on_every_page(visit, planted):
    page = visit(planted.site / "index.html", width=390)
    for path in sorted(planted.site.rglob("*.html")):
        page.goto(path.as_uri())
        assert not page.locator("#x, a[href^=javascript]").count(), path
        assert PLANTED in page.title()
        assert not scrolls_sideways(page), path


def test_the_policy_blocks_inline_script(browser, showcase):
    page = browser.new_page()
    page.goto((showcase.site / "index.html").as_uri())
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
    page.close()
