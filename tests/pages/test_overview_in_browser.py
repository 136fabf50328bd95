"""The pages above a single run, in real Chromium."""

import pytest

from tests.support.browser import check_access, scrolls_sideways

PAGES = [
    "index.html",
    "fr/models/index.html",
    "models/scripted--heron-mini/index.html",
    "runs/index.html",
    "kits/invoices/index.html",
    "kits/invoices/v2/index.html",
    "kits/invoices/v2/receipts/month-4/index.html",
    "kits/addresses/v1/receipts/month-3/cases/1/2.html",
]


@pytest.mark.parametrize("url", PAGES)
def test_axe_finds_nothing_and_nothing_scrolls_sideways(visit, many, url):
    page = visit(many.site / url, bypass_csp=True)
    page.evaluate("document.querySelectorAll('details').forEach(found => found.open = true)")
    check_access(page)


def test_the_first_screen_has_results_and_one_click_leads_to_the_figure(visit, many):
    page = visit(many.site / "index.html")
    score = page.locator(".score").first
    count = score.locator("span").inner_text()
    assert page.locator(".board").first.locator(".score").last.bounding_box()["y"] < 800
    score.click()
    assert count.removesuffix(" accepted") in page.locator(":target").inner_text()


def test_the_table_of_models_keeps_its_names_on_a_phone_and_fits_on_paper(visit, many):
    page = visit(many.site / "models/index.html", width=390)
    assert page.get_by_text("7 tests. Scroll the table sideways").is_visible()
    name = page.locator("tbody th").first
    left = name.bounding_box()["x"]
    page.locator(".scroll").first.evaluate("found => found.scrollLeft = 400")
    assert name.bounding_box()["x"] == left
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 720, "height": 1000})
    assert not scrolls_sideways(page)
    assert page.locator("td, th").evaluate_all("cells => cells.every(cell => cell.scrollWidth <= cell.clientWidth)")


def test_the_list_of_runs_can_be_searched(visit, many):
    page = visit(many.site / "runs/index.html")
    page.get_by_role("searchbox").fill("invoices v2")
    assert page.locator(".runs > li:visible").count() == 3
