"""A run's tables and verdicts in real Chromium: with many configurations, on a phone and on paper."""

import pytest

from tests.pages.format_2 import run_url
from tests.support.browser import check_access

SHAPE = "mark => [mark.textContent, getComputedStyle(mark).borderRadius]"
CUT = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent.slice(0, 60))"


@pytest.mark.parametrize(
    "url",
    [
        f"{run_url('essays')}/index.html",
        f"fr/{run_url('essays')}/cases/1/index.html",
        f"{run_url('tags')}/cases/1/index.html",
        f"{run_url('tools')}/cases/1/index.html",
        f"{run_url('intents')}/index.html",
        f"{run_url('crowd', 'of-5')}/index.html",
        "kits/tools/v1/index.html",
    ],
)
def test_axe_finds_nothing_and_a_phone_does_not_scroll_sideways(visit, format_2, url):
    page = visit(format_2.site / url, bypass_csp=True)
    page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    check_access(page)
    assert not page.locator("#x").count()


@pytest.mark.parametrize("size", [5, 12, 40])
@pytest.mark.parametrize(("media", "width"), [("screen", 1280), ("print", 700)])
def test_no_table_hides_a_column_or_overprints(visit, format_2, size, media, width):
    page = visit(format_2.site / run_url("crowd", f"of-{size}") / "index.html", width=width)
    page.emulate_media(media=media)
    page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    boxes = page.locator(".scroll:has(.by-model, .answers), .confusion .scroll, .by-model :is(th, td)")
    assert boxes.count() > 10 * size
    assert boxes.evaluate_all(CUT) == []
    assert f"instruct-{size - 1:02}" in page.locator("#cost tbody th").last.inner_text()


def test_on_a_phone_no_cost_is_cut_off(visit, format_2):
    page = visit(format_2.site / run_url("crowd", "of-5") / "index.html", width=390)
    assert page.locator("#cost td").count() > 10
    assert page.locator("#cost :is(.scroll, td)").evaluate_all(CUT) == []


def test_on_a_phone_the_names_stay_while_the_figures_scroll(visit, format_2):
    page = visit(format_2.site / run_url("crowd", "of-12") / "index.html", width=320)
    page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    box = max(page.locator(".scroll:has(.by-model)").all(), key=lambda box: box.evaluate("box => box.scrollWidth"))
    name = box.locator("tbody th").first
    before = name.bounding_box()["x"]
    assert box.evaluate("box => { box.scrollLeft = 999; return box.scrollLeft }") > 0
    assert name.bounding_box()["x"] == before
    assert name.bounding_box()["width"] < 200


def test_recorded_recomputed_and_ungraded_verdicts_differ_in_more_than_colour(visit, format_2):
    page = visit(format_2.site / run_url("mixed") / "cases/1/index.html")
    shapes = page.locator(".output .m").evaluate_all(f"marks => marks.map({SHAPE})")
    for kit, mark in (("tags", ".output .m.accepted"), ("essays", ".output .m.ungraded")):
        page.goto((format_2.site / run_url(kit) / "cases/1/index.html").as_uri())
        shapes.append(page.locator(mark).first.evaluate(SHAPE))
    assert len({tuple(shape) for shape in shapes}) == len(shapes) == 5


@pytest.mark.parametrize(
    "figure", ["a.task-acceptance", "a.first-attempt-acceptance", "a.class-plain", "a.lead-over-b"]
)
def test_a_link_to_a_figure_shows_its_grader_on_the_spot(visit, format_2, figure):
    page = visit(f"{(format_2.site / run_url('essays') / 'index.html').as_uri()}#{figure}")
    assert "as graded by Judge Dee" in page.locator(":target").inner_text()


def test_the_labels_of_a_large_confusion_matrix_can_all_be_read(visit, format_2):
    page = visit(format_2.site / run_url("intents") / "index.html")
    page.locator(".confusion summary").click()
    labels = page.locator(".confusion tbody th")
    assert labels.count() == 77
    assert labels.evaluate_all(CUT) == []
    assert page.locator(".confusion").evaluate("box => box.scrollWidth <= box.clientWidth")
