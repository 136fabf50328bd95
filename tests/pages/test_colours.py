"""One file of colours themes the pages, charts, badges and icon. A logo shows on every page."""

import re

import pytest

from tests.pages.claims import with_two_models
from tests.support.browser import serving
from tests.support.projects import KIT, make_project

COLOURS = "templates/colours.yaml"
RUN = f"{KIT}/receipts/run-1"
PAGES = ["index.html", "404.html", f"{RUN}/index.html", f"{RUN}/cases/1/index.html", "guides/g/index.html"]
PAGES += ["models/model-b/index.html", f"{RUN}/charts/classes.svg", f"{RUN}/charts/ranking-dark.svg"]
GUIDE = '# G\n\n> [!TIP]\n> Text.\n\n```python\nprint("a", 1)  # b\n```\n\n![](evidence:pets/v1/run-1#classes)\n'
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="40" height="20"/></svg>'
PAINTED = """() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d"), values = new Set();
  for (const element of document.querySelectorAll("*"))
    for (const part of [null, "::before", "::marker"])
      for (const name of ["color", "backgroundColor", "borderLeftColor", "fill", "stroke"])
        values.add(getComputedStyle(element, part)[name]);
  return [...values].filter(value => value && value !== "none").map(value => {
    pen.reset();
    pen.fillStyle = value;
    pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  });
}"""


@pytest.fixture
def site(tmp_path):
    project = with_two_models(make_project(tmp_path))
    project.write("site/guides/g.md", GUIDE)
    project.publish()
    return project


def written_colours(project):
    """Each colour that a style sheet, a picture or a page of the built site states, as red, green and blue."""
    files = [path for path in project.site.rglob("*") if path.suffix in (".css", ".svg", ".html", ".js")]
    texts = [path.read_text(encoding="utf-8") for path in files]
    found = {value for text in texts for value in re.findall(r"(?<![&\w])#([0-9a-f]{6}|[0-9a-f]{3})(?![\w.-])", text)}
    return {tuple(bytes.fromhex(value if len(value) == 6 else re.sub("(.)", r"\1\1", value))) for value in found}


def painted_colours(visit, project):
    found = set()
    for url in PAGES:
        page = visit(project.site / url)
        for media, scheme in (("screen", "dark"), ("print", "dark")):
            page.emulate_media(media=media, color_scheme=scheme)
            found |= set(map(tuple, page.evaluate(PAINTED)))
    return found


def greens(colours):
    return {(red, green, blue) for red, green, blue in colours if green > max(red, blue) + 2}


def test_a_new_accent_leaves_no_green_anywhere(site):
    assert greens(written_colours(site))
    site.write(COLOURS, 'accepted: {light: "#7a3fb0", dark: "#b88ae8"}\n')
    site.run("build").ok()
    assert greens(written_colours(site)) == set()
    assert "#7a3fb0" in site.page(f"{RUN}/charts/ranking.svg")
    assert "#b88ae8" in site.page(f"{RUN}/charts/ranking-dark.svg")


def test_every_colour_of_the_site_comes_from_the_one_file(site, visit):
    site.run("theme", "colours.yaml").ok()
    site.write(COLOURS, re.sub("#([0-9a-f]{2})[0-9a-f]{4}", r"#\g<1>0000", site.read(COLOURS)))
    site.run("build").ok()
    assert {colour[1:] for colour in written_colours(site)} == {(0, 0)}
    # Black and white are the browser's own, for what no rule paints.
    assert {colour[1:] for colour in painted_colours(visit, site)} <= {(0, 0), (255, 255)}


def test_colours_that_an_own_style_sheet_sets_still_hold(site, visit):
    site.write("templates/assets/site.css", ":root { --ink: #010203; } body { color: var(--ink); }")
    site.run("build").ok()
    for url in ("index.html", "404.html"):
        page = visit(site.site / url, color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).color") == "rgb(1, 2, 3)"
    bars = visit(site.site / "index.html").locator(".track rect")
    fills = bars.evaluate_all("bars => bars.map(bar => getComputedStyle(bar).fill)")
    assert len(set(fills)) == 2, "right answers and those in the wrong format still look different"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('acepted: {light: "#000000", dark: "#ffffff"}', 'Did you mean "accepted"'),
        ('accepted: {light: "#000000"}', "dark"),
        ('accepted: {light: "red}</style>", dark: "#ffffff"}', "is no colour"),
        ("accepted: {light: 20% shade-5 on paper, dark: ink}", '"shade-5" is no colour'),
        ("accepted:\n  light: #000000\n  dark: #ffffff", "in quotes"),
    ],
)
def test_a_colour_that_cannot_be_used_is_refused(project, text, words):
    project.write(COLOURS, text)
    project.run("check").refused(COLOURS, words)


def test_a_logo_shows_on_pages_and_at_a_wrong_address(site, visit):
    site.write("templates/assets/logo.svg", LOGO)
    site.write("templates/assets/mark.svg", LOGO)
    site.write("templates/404.css", "h1 { background: url(mark.svg); }")
    for address in serving(site.site):
        site.write("site/site.yaml", f"title: T\nbase_url: {address}\n")
        site.run("build").ok()
        for url in (f"{RUN}/index.html", "a/b/missing"):
            page = visit(address + url)
            assert page.evaluate("document.querySelector('.brand img').naturalWidth") == 40
        assert f"{address}assets/mark.svg" in page.requested
