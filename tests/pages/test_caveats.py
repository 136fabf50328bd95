"""What travels with a cited figure, and what released prose is safe from."""

import pytest

from tests.pages.claims import RUN, with_two_models
from tests.pages.format_2 import JUDGE, add_kit, graded
from tests.pages.showcase import notice
from tests.support.html import broken_links, read_page
from tests.support.projects import KIT, case, make_project, manifest, row

GUIDE = "site/guides/g.md"
PAGE = "guides/g/index.html"
FIGURE = "evidence:pets/v1/run-1#a.task-acceptance"
URL = f"{RUN}/index.html#a.task-acceptance"
NOTES = "1 answer missing; 1 answer lost to a failed request; 1 reply cut off"


def with_a_troubled_run(project):
    """2 of 5 accepted, of six cells."""
    rows = [row(1), row(2), row(3, output="No.")]
    rows += [
        row(1, "a", 2, transport_status="timeout", output=None),
        row(2, "a", 2, output="{", finish_reason="length"),
    ]
    project.add_kit().score(rows).ok()
    project.publish()
    return project


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    return with_a_troubled_run(make_project(tmp_path_factory.mktemp("troubled")))


def offered(project, url=f"{KIT}/receipts/run-1/index.html"):
    """What a receipt's page offers to copy into a text."""
    return [text for text in read_page(project, url).texts("code") if "/receipts/run-1/" in text and ".zip" not in text]


def test_a_guide_is_given_every_caveat(project):
    with_a_troubled_run(project).write(GUIDE, f"# G\n\nIt passed []({FIGURE}), or [%]({FIGURE}).\n")
    project.publish()
    assert f"It passed 2 of 5 ({NOTES}), or 40.0% ({NOTES})." in read_page(project, PAGE).text()


def test_notes_are_not_put_in_brackets_within_brackets(project):
    with_a_troubled_run(project).write(GUIDE, f"# G\n\nFew ([]({FIGURE})) passed (only [%]({FIGURE}) of them).\n")
    project.publish()
    assert f"Few (2 of 5, {NOTES}) passed (only 40.0% [{NOTES}] of them)." in read_page(project, PAGE).text()


def test_a_figure_over_part_of_a_run_has_only_its_own_caveats(project):
    """Case 3 is tricky, and the others plain."""
    cases = [case(number) for number in (1, 2, 3, 4)]
    add_kit(project, "mixed", "fields: {animal: equals, name: equals, quality: graded}", cases)
    rows = [row(1, **graded(True)), row(2, altered="trimmed"), row(3, transport_status="timeout", output=None)]
    rows += [row(4, output="{", finish_reason="length"), row(1, "b", **graded(True)), row(3, "b", **graded(True))]
    project.score(rows, manifest(graders=[JUDGE]), kit="mixed").ok()
    altered, judged = "1 output altered by its harness", "as graded by Judge Dee"
    expected = {
        "a.class-tricky": "0 of 1 (1 answer lost to a failed request)",
        "a.class-plain": f"1 to 2 of 3 (1 reply cut off; {altered}; 1 answer undecided; {judged})",
        "a.wrong-animal": f"0 of 2 ({altered})",
        "a.wrong-quality": f"0 of 2 ({altered}; 1 answer undecided; {judged})",
        "b.wins-over-a": f"1 of 2 (2 answers missing; 1 answer lost to a failed request; {judged})",
    }
    project.write(GUIDE, "# G\n" + "".join(f"\n- [](evidence:mixed/v1/run-1#{anchor})\n" for anchor in expected))
    project.publish()
    assert [text.strip() for text in read_page(project, PAGE).texts("li")][-5:] == list(expected.values())
    assert "graded" not in read_page(project, "kits/mixed/v1/receipts/run-1/index.html").text("a.wrong-animal")


@pytest.mark.parametrize(
    "text",
    ["[2 of 5](URL)", "[2 of 5 (1 cell missing)](URL)", "It passed 40% ([source](URL)).", f"[2 of 5 ({NOTES})](URL)"],
)
def test_cite_prints_every_caveat_of_a_figure(troubled, text):
    said = troubled.run("cite", troubled.write("post.md", text.replace("URL", URL))).ok().out
    assert all(note in said for note in NOTES.split("; "))


@pytest.mark.parametrize("settings", ["title: T\n", "title: T\nbase_url: https://evidence.example/team/\n"])
@pytest.mark.parametrize("folder", ["", "fr/"])
def test_what_a_page_offers_to_copy_works_in_an_article_and_in_a_guide(project, settings, folder):
    project.write("site/site.yaml", settings)
    project.write(f"{KIT}/README.fr.md", "# Animaux\n\nTrouver l’animal.\n")
    with_a_troubled_run(project).write("site/notices/n.md", notice("dispute", "pets/v1/run-1"))
    project.publish()
    reference, figure, badge = offered(project, f"{folder}{KIT}/receipts/run-1/index.html")[:3]
    for text in (reference, figure, badge):
        project.run("cite", project.write("post.md", text)).ok()
    project.run("cite", project.write("post.md", figure.replace("2 ", "4 ", 1))).refused("a.task-acceptance is 2")
    project.write(f"site/guides/g{'.fr' if folder else ''}.md", f"# G\n\n{reference}\n\n{figure}\n\n{badge}\n")
    project.publish()
    page = read_page(project, folder + PAGE)
    text = " ".join(page.texts("p"))  # which leaves out the source notes
    assert text.count("contesté" if folder else "disputed") == 3  # the notice above the guide, and both citations
    assert text.count("1 réponse manquante" if folder else "1 answer missing") == 2
    assert page.values("src", "img") == [f"../../{KIT}/receipts/run-1/badges/a.svg"]
    assert broken_links(project.site) == []


@pytest.mark.parametrize(
    "text",
    [
        f"# G\n\n{'Word ' * 41}it passed []({FIGURE}) of its cells, and more.\n",
        f"# G\n\nIt passed 67 of 90 cells, {'word ' * 50}([source]({FIGURE})).\n",
        f"---\ndescription: It passed 74% of its cells.\n---\n# G\n\nSee []({FIGURE}).\n",
        f"---\ndescription: It passed [74%]({FIGURE}).\n---\n# G\n\nText.\n",
        f"# How it passed 74%\n\nText.\n\nSee []({FIGURE}).\n",
        f"---\ntitle: How it passed [74%]({FIGURE})\n---\nText.\n",
    ],
)
def test_the_home_page_never_shows_a_figure_without_its_status(project, text):
    with_two_models(project).write(GUIDE, text)
    project.release().ok()
    project.write("site/notices/n.md", notice("withdrawal", "pets/v1/run-1"))
    project.publish()
    listed = read_page(project, "index.html").text("guides")
    assert "67 of 90" in listed or "74%" in listed
    assert listed.count("(withdrawn)") == 1


def test_a_notice_keeps_its_figures_on_a_case_page(project):
    text = f"The score is []({FIGURE}), see [the run](evidence:pets/v1/run-1)."
    with_two_models(project).write("site/notices/n.md", notice("dispute", "pets/v1#case-c2", text))
    project.publish()
    for url in (f"{KIT}/cases/1/index.html", f"{KIT}/receipts/run-1/cases/1/index.html"):
        assert "The score is 67 of 90" in read_page(project, url).text()


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("templates/strings/en.yaml", 'language: {decimal: ",", group: "."}\nclaims: {of: sur, milliseconds: x}\n'),
        ("site/site.yaml", "title: T\nbase_url: https://elsewhere.example/\n"),
        ("site/site.yaml", "title: T\n"),
    ],
)
def test_released_prose_builds_whatever_changes_and_can_be_amended(project, file, content):
    text = (
        "# G\n\nIt took [13,205 msec](evidence:pets/v1/run-1#a.latency-median). A last word.\n\n"
        f"![Badge]({RUN}/badges/a.svg) [99%](https://elsewhere.example/{KIT}/receipts/run-1/#a.nothing)\n"
    )
    with_two_models(project).write(GUIDE, text)
    project.release().ok()
    project.write(file, content)
    project.run("build").ok()
    assert "It took 13,205 msec." in read_page(project, PAGE).text()
    project.edit(GUIDE, "A last word", "Another word")
    project.publish()
    project.edit(GUIDE, "13,205", "13,999")
    project.run("check").refused("a.latency-median is")


def test_an_amendment_cannot_take_away_a_heading_that_released_prose_links_to(project):
    project.write(GUIDE, "# G\n\nSee [there](other.md#part).\n")
    project.write("site/guides/other.md", "# Other\n\n## Part\n")
    project.release().ok()
    project.edit("site/guides/other.md", "Part", "Piece")
    project.release().refused(GUIDE, "no heading #part")
