"""Rankings and charts in real Chromium, under awkward names and from one configuration to a hundred."""

import pytest

from tests.pages.contests import build_crowds
from tests.support.browser import scrolls_sideways, violations
from tests.support.projects import make_project

RUNS = "kits/sampled/v1/receipts"
# Each text of a drawing that leaves it, or that touches another.
CLASHES = """svg => {
  const frame = svg.getBoundingClientRect(), clashes = [];
  const texts = [...svg.querySelectorAll('text')].map(text => [text.textContent, text.getBoundingClientRect()]);
  texts.forEach(([words, a], place) => {
    if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.bottom > frame.bottom + 1) clashes.push([words]);
    for (const [others, b] of texts.slice(0, place)) {
      const isLevel = a.top < b.bottom - 1 && b.top < a.bottom - 1;
      if (isLevel && a.left < b.right && b.left < a.right) clashes.push([words, others]);
    }
  });
  return clashes;
}"""


@pytest.fixture(scope="module")
def crowds(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("crowds"))
    build_crowds(project)
    return project


def test_no_text_of_any_file_touches_another_or_is_cut(visit, crowds):
    page, files = visit("about:blank"), sorted(crowds.site.glob("**/charts/*.svg"))
    assert len(files) >= 24
    for file in files:
        page.goto(file.as_uri())
        assert page.evaluate(f"({CLASHES})(document.documentElement)") == [], file
        assert page.evaluate("document.getElementById('x')") is None
    assert page.requested == [file.as_uri() for file in files]


def test_each_file_stays_light_or_dark_whatever_its_reader_prefers(visit, crowds):
    fills = []
    for name, scheme in (("ranking", "dark"), ("ranking-dark", "light")):
        page = visit(crowds.site / RUNS / f"of-5/charts/{name}.svg", color_scheme=scheme)
        fills.append(page.evaluate("['.paper', '.name'].map(s => getComputedStyle(document.querySelector(s)).fill)"))
    (light_paper, dark_ink), (dark_paper, light_ink) = ([int(f[4:].split(",")[0]) for f in pair] for pair in fills)
    assert min(light_paper, light_ink) > 200 and max(dark_paper, dark_ink) < 50


@pytest.mark.parametrize("size", [5, 40, 100])
def test_a_plot_on_a_page_labels_every_dot_on_a_desk_and_on_a_phone(visit, crowds, size):
    page = visit(crowds.site / RUNS / f"of-{size}/index.html")
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        plot = page.locator("#against-cost svg:visible")
        assert plot.evaluate(CLASHES) == []
        assert plot.locator("a:has(circle):has(text)").count() == page.locator("#against-cost .key li").count() > 1
        assert plot.locator("a text").first.bounding_box()["height"] >= 11
        assert not scrolls_sideways(page)


@pytest.mark.parametrize("url", [f"{RUNS}/of-12/index.html", "kits/authored/index.html"])
def test_axe_finds_nothing(visit, crowds, url):
    page = visit(crowds.site / url, bypass_csp=True)
    for scheme, width in (("light", 1280), ("dark", 390)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        assert violations(page, ".ranking") == []


def test_on_paper_no_column_is_lost(visit, crowds):
    page = visit(crowds.site / RUNS / "of-12/index.html", width=700)
    page.emulate_media(media="print")
    edges = page.locator(".ranking :is(th, td):visible").evaluate_all(
        "all => all.map(e => e.getBoundingClientRect().right)"
    )
    assert len(edges) > 100 and max(edges) <= 700
    assert (
        page.locator(".shaded td").evaluate_all("all => all.filter(e => e.scrollWidth > e.clientWidth + 1).length") == 0
    )


def test_a_bar_leads_to_its_models_outputs_with_no_script(visit, crowds):
    page = visit(crowds.site / RUNS / "of-5/index.html", java_script_enabled=False)
    assert page.locator("#ranking").bounding_box()["y"] < 400
    page.locator("#ranking .figure svg").first.click()
    assert "/of-5/cases/1/index.html?model=m" in page.url
    assert page.locator(".output pre").count()


def test_hundreds_of_classes_show_the_hardest_and_no_page_is_heavy(crowds):
    assert "These are the 80 hardest classes, of 300." in crowds.page("kits/authored/v1/charts/classes.svg")
    heavy = [*crowds.site.glob("**/charts/*.svg"), *crowds.site.glob("kits/*/index.html")]
    assert max(file.stat().st_size for file in [*heavy, crowds.site / RUNS / "of-100/index.html"]) < 1_000_000
