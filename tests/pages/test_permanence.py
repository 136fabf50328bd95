"""Anchors and pages that were released go on answering, with no script, wherever their content has gone."""

from tests.pages.showcase import notice
from tests.support.html import broken_links, read_page
from tests.support.projects import KIT, answer, case, manifest, row

RUN = f"{KIT}/receipts/run-1"


def attempt_anchors(project, url):
    return {anchor for anchor in read_page(project, url).values("id") if "~" in anchor}


def test_a_page_whose_cases_moved_keeps_the_anchor_of_every_attempt(project):
    project.add_kit(cases=[case(number) for number in (1, 2)])
    project.score([row(n, "a", r, output=f"{r} " + "x" * 2400) for n in (1, 2) for r in range(1, 351)]).ok()
    project.publish()
    assert read_page(project, f"{RUN}/cases/1/index.html").texts("samp") == []
    expected = {n: {f"case-c{n}~a~{r}.1" for r in range(1, 351)} for n in (1, 2)}
    assert attempt_anchors(project, f"{RUN}/cases/1/index.html") == expected[1] | expected[2]
    assert attempt_anchors(project, f"{RUN}/cases/1/2-2.html") < expected[2]
    assert attempt_anchors(project, f"{RUN}/cases/1/2.html") == expected[2]
    assert broken_links(project.site) == []


def test_a_case_keeps_the_page_that_heavier_markup_gave_it(project):
    """Version 0.1.0 gave each of these cases a page."""
    names = [f"anthropic/claude-3-5-sonnet-20241022-{number}" for number in range(50)]
    project.add_kit(cases=[case(number) for number in range(1, 51)])
    project.score([row(number, name) for number in range(1, 51) for name in names]).ok()
    project.publish()
    assert read_page(project, f"{RUN}/cases/1/50.html").texts("samp") == [answer(50)] * 50


def test_a_withdrawn_run_keeps_the_anchors_of_its_partial_credit_and_its_badge_names_what_it_shows(project):
    project.add_kit(settings="format: 2\nheadline: macro-f1-animal\nfields: {animal: equals, name: equals}\n")
    project.score().ok()
    project.publish()
    assert "a.macro-f1-animal" in read_page(project, f"{RUN}/index.html").values("id")
    assert "accepted" not in project.page(f"{RUN}/badges/a.svg")
    project.write("site/notices/w.md", notice("withdrawal", "pets/v1/run-1"))
    project.publish()
    page = read_page(project, f"{RUN}/index.html")
    assert {"a.macro-f1-animal", "b.f1", "b.score"} <= set(page.values("id"))
    assert "no other figure is shown" in page.text("results")
    assert "Macro-F1 (animal) unavailable · withdrawn" in project.page(f"{RUN}/badges/a.svg")


def test_a_kit_whose_runs_share_no_model_says_so_where_its_retests_were(project):
    project.add_kit().score([row(1, "a")]).ok()
    project.score([row(1, "b")], manifest("b", run_id="run-2")).ok()
    project.publish()
    assert "No model has been run twice" in read_page(project, "kits/pets/index.html").text("retests")
