"""Guides in real Chromium: on a desktop, on a phone and on paper."""

from itertools import pairwise

import pytest

from tests.pages import embedding
from tests.pages.claims import with_two_models
from tests.pages.publication import with_a_long_guide
from tests.pages.showcase import notice
from tests.support.browser import scrolls_sideways, violations
from tests.support.projects import KIT, case, make_project, manifest, row

IS_CUT = "boxes => boxes.some(box => box.scrollWidth > box.clientWidth + 1)"


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("long"))
    project.write(f"{KIT}/README.fr.md", "# Animaux\n\nTrouver l’animal.\n")
    return with_a_long_guide(with_two_models(project)).site


@pytest.fixture(scope="module")
def embeds(tmp_path_factory):
    project = embedding.with_three_models(make_project(tmp_path_factory.mktemp("embeds")))
    project.write("site/guides/long.md", embedding.GUIDE)
    project.release().ok()
    project.write("site/notices/n.md", notice("dispute", "pets/v1#case-c29"))
    project.publish()
    return project.site


@pytest.mark.parametrize("site", ["long", "embeds", "citing"])
def test_axe_finds_nothing_and_neither_a_phone_nor_paper_loses_anything(visit, request, site):
    page = visit(request.getfixturevalue(site) / "guides/long/index.html", bypass_csp=True)
    for scheme, width in (("light", 1280), ("dark", 390)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        assert violations(page, rules={}) == []
        assert not scrolls_sideways(page)
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    assert not page.eval_on_selector_all("pre, .scroll", IS_CUT)


def test_embeds_need_nothing_that_the_policy_forbids(visit, embeds):
    page = visit(embeds / "guides/long/index.html")
    assert page.locator("figure.embed").count() == 8
    assert page.locator("#planted").count() == 0


def test_a_table_of_four_models_is_not_cut_and_notes_are_set_off(visit, project):
    project.add_kit(cases=[case(number) for number in range(1100)])
    project.score([row(number, name) for name in "abcd" for number in range(1099)], manifest("abcd")).ok()
    project.write("site/guides/g.md", f"# G\n\n[]({embedding.RUN}#a.task-acceptance)\n\n![]({embedding.RUN}#table)\n")
    project.publish()
    page = visit(project.site / "guides/g/index.html")
    assert not page.eval_on_selector_all(".embed .scroll", IS_CUT)
    lines = "found => found.map(one => getComputedStyle(one).textDecorationLine)"
    assert page.eval_on_selector_all("a.figure, a.figure > span", lines) == ["none", "underline", "none"]


def test_code_scrolls_and_a_transparent_picture_is_seen_in_the_dark(visit, long):
    page = visit(long / "guides/long/index.html", color_scheme="dark")
    assert page.eval_on_selector_all("pre", IS_CUT)
    assert page.eval_on_selector("figure img", "img => getComputedStyle(img).backgroundColor") == "rgb(255, 255, 255)"


def test_switching_language_keeps_the_anchor(visit, long):
    page = visit(f"{(long / KIT / 'receipts/run-1/index.html').as_uri()}#cost")
    page.evaluate("location.hash = '#a.task-acceptance'")
    page.get_by_role("link", name="Français").click()
    page.wait_for_url(f"**/fr/{KIT}/receipts/run-1/index.html#a.task-acceptance")
    assert page.locator(":target").inner_text().startswith("67 sur 90")


CITING = """---
description: In short, [=](BIG).
---
# Grand 5 leads by [](LEAD)

Grand 5 got [%](BIG), against [%](MINI) for its sibling, and took [](SLOW).[^n]

## It got [](BIG)

| Model | Right |
|---|--:|
| Grand 5 mini | [](MINI) |

![Osprey follows at [](OTHER)](RANKING)

[^n]: Also, [=](OTHER).
"""
ANCHORS = {"BIG": "big.task-acceptance", "MINI": "mini.task-acceptance", "OTHER": "other.task-acceptance"}
ANCHORS |= {"LEAD": "big.lead-over-mini", "SLOW": "big.latency-median", "RANKING": "ranking"}


@pytest.fixture(scope="module")
def citing(tmp_path_factory):
    project, text = embedding.with_three_models(make_project(tmp_path_factory.mktemp("citing"))), CITING
    for name, anchor in ANCHORS.items():
        text = text.replace(f"({name})", f"({embedding.RUN}#{anchor})")
    project.write("site/guides/long.md", text)
    project.publish()
    return project.site


def test_on_a_wide_screen_source_notes_stand_in_the_margin_and_apart(visit, citing):
    page = visit(citing / "guides/long/index.html", java_script_enabled=False)
    text, notes = (
        page.locator(".guide").bounding_box(),
        [one.bounding_box() for one in page.locator(".source-note").all()],
    )
    assert len(notes) == 9
    assert all(text["x"] + text["width"] < note["x"] < 1280 - note["width"] for note in notes)
    assert all(upper["y"] + upper["height"] <= lower["y"] for upper, lower in pairwise(notes))


def test_on_a_phone_a_tap_or_a_key_opens_each_source_note_without_javascript(visit, citing):
    page = visit(citing / "guides/long/index.html", 390, java_script_enabled=False, has_touch=True)
    shown, marks = page.locator(".source-note:visible"), page.locator(".source-mark button").all()
    assert len(marks) == 9
    for mark in marks:
        assert shown.count() == 0
        mark.tap()
        box = shown.bounding_box()
        assert shown.get_attribute("data-mark") == mark.get_attribute("data-mark") and "Pets v1" in shown.inner_text()
        assert 0 < box["x"] < 390 - box["width"] and 0 < box["y"] < 800 - box["height"]
        page.keyboard.press("Escape")
    page.locator(".prose a.figure").first.focus()
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.locator(".source-note:visible a:focus").inner_text() == "Pets v1, run run-1"


def test_paper_has_every_source_note_and_its_letter(visit, citing):
    page = visit(citing / "guides/long/index.html", 700)
    page.emulate_media(media="print")
    assert page.locator(".source-note:visible").count() == page.locator(".source-mark button:visible").count() == 9
