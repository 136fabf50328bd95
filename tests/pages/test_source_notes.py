"""What the build writes about a cited figure: whole claims, source notes, and word of a newer result."""

import json
import re
import shutil

import pytest

from generator.library.survey import survey
from generator.project.layout import Project as ProjectFolder
from generator.project.releases.publication import Publication
from generator.project.settings import Settings
from tests.pages.claims import BASE, with_two_models
from tests.pages.format_2 import JUDGE
from tests.pages.showcase import notice
from tests.support.html import broken_links, read_page
from tests.support.projects import KIT, Project, case, configuration, make_project, manifest, row

RUN = "evidence:pets/v1/run-1"
URL = f"{BASE}{KIT}/receipts/run-1/index.html"
GUIDE, PAGE = "site/guides/g.md", "guides/g/index.html"
NAMES = f"title: T\nbase_url: {BASE}\nmodels:\n  anthropic/claude-3-5-sonnet: Sonnet\n  model-b: Haiku\n"


def with_class(page, name):
    found = (pieces for _, attributes, pieces in page.elements if attributes.get("class") == name)
    return [re.sub("[\u00a0\u202f\n]", " ", "".join(pieces)) for pieces in found]


@pytest.fixture
def two(project):
    with_two_models(project).write("site/site.yaml", NAMES)
    return project


def test_an_equals_sign_becomes_the_whole_claim(two):
    claims = {
        "a.task-acceptance": ("Sonnet got 67 of 90 right (74.4%)", "Sonnet a réussi 67 fois sur 90 (74,4 %)"),
        "a.lead-over-b": ("Sonnet leads Haiku by 8.9 points", "Sonnet devance Haiku de 8,9 points"),
        "b.lead-over-a": ("Haiku trails Sonnet by 8.9 points", "Haiku a 8,9 points de retard sur Sonnet"),
        "a.wins-over-b": (
            "Sonnet did better than Haiku on 4 of 30 cases (13.3%)",
            "Sonnet a fait mieux que Haiku dans 4 cas sur 30 (13,3 %)",
        ),
        "b.latency-median": ("Haiku’s median latency came to 2,410 ms", "Haiku affiche 2 410 ms en latence médiane"),
    }
    for name in (GUIDE, "site/guides/g.fr.md"):
        two.write(name, "# G\n" + "".join(f"\n[=]({RUN}#{anchor}).\n" for anchor in claims))
    two.publish()
    for folder, expected in zip(("", "fr/"), zip(*claims.values(), strict=True), strict=True):
        assert with_class(read_page(two, folder + PAGE), "claim") == list(expected)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_figure_of_every_kind_of_kit_has_a_claim_that_passes_the_check(format_2, tmp_path, language):
    project = Project(shutil.copytree(format_2.root, tmp_path / "copy"))
    library = survey(Publication(ProjectFolder(project.root)), Settings("Test"), lambda _: None)
    links = []
    for run in library.runs.values():
        first, *others = run.facts.summaries
        figures = [*run.figures[first.id].values(), *(run.between(first, others[0]).values() if others else ())]
        links += [f"evidence:{run.subject}#{figure.anchor}" for figure in figures if figure.value is not None]
    name, folder = ("g.md", "") if language == "en" else ("g.fr.md", "fr/")
    project.write(f"site/guides/{name}", "# G\n" + "".join(f"\n[=]({link})\n" for link in links))
    project.publish()
    page = read_page(project, folder + PAGE)
    claims, notes = with_class(page, "claim"), with_class(page, "source-note")
    assert len(claims) == len(notes) == len(links) > 100
    assert all(re.search(r"\d|level|égalité", claim) for claim in claims)
    assert 'lang="en">' not in project.page(folder + PAGE).partition("<main")[2]
    written = (re.sub(r"([\[\]*_])", r"\\\1", claim) for claim in claims)
    project.write(
        f"site/guides/x{name}", "# X\n" + "".join(f"\n[{a}]({b})\n" for a, b in zip(written, links, strict=True))
    )
    project.run("check").ok()


def test_a_score_in_its_own_units_and_pass_at_k_have_claims(project):
    settings = (
        "format: 3\nfields: {animal: equals, name: equals, tone: {rule: graded, range: [-5, 5], better: lower}}\n"
    )
    project.add_kit(settings=settings)
    grades = {"tone": {"by": "j", "verdict": -2}}
    rows = [row(number, "a", repetition, grades=grades) for number in (1, 2, 3) for repetition in (1, 2)]
    project.score(rows, manifest("a", graders=[JUDGE])).ok()
    project.write(GUIDE, f"# G\n\n[=]({RUN}#a.score-tone)\n\n[=]({RUN}#a.pass-any-2)\n\n[−2]({RUN}#a.score-tone)\n")
    project.publish()
    assert with_class(read_page(project, PAGE), "claim") == [
        "scripted-a’s mean tone (−5 to 5; lower is better) came to −2.00 (as graded by Judge Dee)",
        "scripted-a’s pass@2 came to 1.000",
    ]
    project.edit(GUIDE, "[−2]", "[2]")
    project.run("check").refused("a.score-tone is −2")


def test_an_equals_sign_needs_a_figure(two):
    two.write(GUIDE, f"# G\n\n[=]({RUN})\n")
    two.run("check").refused("names no figure", "#a.task-acceptance")


def test_titles_summaries_and_the_feed_get_the_written_claim(two):
    two.write(GUIDE, f"# [=]({RUN}#a.lead-over-b)\n\nIn short, [=]({RUN}#a.task-acceptance).\n")
    two.publish()
    listed = read_page(two, "index.html").text("guides")
    assert "Sonnet leads Haiku by 8.9 points" in listed and "In short, Sonnet got 67 of 90 right (74.4%)." in listed
    assert "Sonnet leads Haiku by 8.9 points" in two.page("feed.xml")
    assert len(with_class(read_page(two, PAGE), "source-note")) == 2


def test_cite_gives_the_claim_to_paste_in_place_of_an_equals_sign(two):
    said = two.run("cite", two.write("post.md", f"[=]({URL}#a.task-acceptance)")).refused("filled in only").err
    claim = json.loads(re.search('Write (".*")', said)[1])
    assert claim == "Sonnet got 67 of 90 right (74.4%)"
    two.run("cite", two.write("post.md", f"[{claim}]({URL}#a.task-acceptance)")).ok()


def test_each_cited_figure_has_a_note_of_its_model_measure_and_kit(two):
    twice = f"Haiku got [74%]({RUN}#a.task-acceptance), or []({RUN}#a.task-acceptance)"
    two.write(GUIDE, f"# G\n\n{twice}, and its F1 is [8.9 points]({RUN}#b.lead-over-a) higher. See [this]({RUN}).\n")
    two.write("site/notices/n.md", notice("dispute", "pets/v1/run-1"))
    two.publish()
    page = read_page(two, PAGE)
    assert with_class(page, "source-note") == [
        "Sonnet 67 of 90 (74.4%) Answers accepted Pets v1, run run-1 disputed",
        "Haiku trails Sonnet by 8.9 points Answers accepted Pets v1, run run-1 disputed",
    ]
    assert page.values("popovertarget") == ["source.a", "source.a", "source.b"]
    assert broken_links(two.site) == []


def test_a_kits_prose_and_a_notice_have_notes_too(two):
    two.write(f"{KIT}/LIMITS.md", f"Even the best got only []({RUN}#a.task-acceptance).\n")
    two.write("site/notices/n.md", notice("correction", "pets/v1", f"It is []({RUN}#b.task-acceptance)."))
    two.publish()
    assert {note.split()[0] for note in with_class(read_page(two, f"{KIT}/index.html"), "source-note")} == {
        "Sonnet",
        "Haiku",
    }
    assert broken_links(two.site) == []


def test_markup_in_a_models_name_stays_text(two):
    two.write("site/site.yaml", NAMES.replace("Sonnet\n", "'<b id=planted>{x}'\n"))
    two.write(GUIDE, f"# G\n\n[=]({RUN}#a.task-acceptance)\n")
    two.publish()
    page = read_page(two, PAGE)
    assert "planted" not in page.values("id") and page.text().count("<b id=planted>{x}") == 2


def test_release_prints_each_new_sentence_beside_what_it_cites(two):
    two.write(GUIDE, f"# G\n\nAn opening. Haiku got []({RUN}#a.task-acceptance). An end.\n")
    said = two.release().ok().out
    assert f"{GUIDE}, line 3: Haiku got 67 of 90.\n    = Sonnet · Answers accepted: 67 of 90 (74.4%) · Pets v1" in said
    two.edit(GUIDE, "An end.", f"So [=]({RUN}#a.lead-over-b).")
    said = two.release().ok().out
    assert "line 3: So Sonnet leads Haiku by 8.9 points.\n" in said and "Haiku got" not in said


def test_words_that_cite_a_ranking_are_printed_beside_what_it_shows(two):
    two.write(GUIDE, f"# G\n\n[Haiku wins]({RUN}#ranking).\n")
    for result in (two.release(), two.run("cite", two.write("post.md", f"[Haiku wins]({URL}#ranking)."))):
        assert ": Haiku wins.\n    = These counts hold for these 30 cases only" in result.ok().out


def test_cite_prints_each_sentence_beside_what_it_cites(two):
    said = two.run("cite", two.write("post.md", f"First. Sonnet got [66%]({URL}#b.task-acceptance).")).ok().out
    assert "line 1: Sonnet got 66%.\n    = Haiku · Answers accepted: 59 of 90 (65.6%) · Pets v1, run run-1" in said


@pytest.fixture(scope="module")
def retested(tmp_path_factory):
    """Sonnet falls from 67 of 90 to 45 of 90 after four guides have cited it."""
    project = with_two_models(make_project(tmp_path_factory.mktemp("retested")))
    project.write("site/site.yaml", NAMES)
    project.write(GUIDE, f"# G\n\nUse it: it got [%]({RUN}#a.task-acceptance).\n\n![]({RUN}#ranking)\n")
    project.write("site/guides/title.md", f"# It got 74.4%\n\nText.\n\n[]({RUN}#a.task-acceptance)\n")
    project.write("site/guides/lead.md", f"# Lead\n\nText.\n\n[=]({RUN}#b.lead-over-a)\n")
    project.write("site/guides/verdict.md", f"# Use Sonnet\n\nIt is the best.\n\n[=]({RUN}#ranking).\n")
    project.write("site/guides/more.md", "# More\n\nText.\n\nRead [](verdict.md).\n")
    project.write("site/guides/other.md", f"# Other\n\nText.\n\n[]({RUN}#b.task-acceptance)\n")
    project.publish()
    assert "tested again" not in project.page("index.html") + project.page(PAGE)
    rows = [row(n // 3, "x", n % 3 + 1, **({"output": "No."} if n >= 45 else {})) for n in range(90)]
    declared = [configuration("x", model_id="anthropic/claude-3-5-sonnet")]
    project.score(rows, manifest(run_id="run-2", configurations=declared, started_at="2027-01-03T00:00:00Z")).ok()
    fall = f"It fell from [%]({RUN}#a.task-acceptance) to [%](evidence:pets/v1/run-2#x.task-acceptance)."
    project.write("site/guides/fall.md", f"# Fall\n\nText.\n\n{fall}\n")
    project.publish()
    return project


def test_a_result_that_was_tested_again_says_so_wherever_it_is_cited(retested):
    newer = "tested again since: 45 of 90, 50.0%"
    home, guide = read_page(retested, "index.html").text("guides"), read_page(retested, PAGE)
    assert f"Use it: it got 74.4% ({newer})." in home and f"It got 74.4% ({newer})" in home
    assert f"Use it: it got 74.4% ({newer})." in guide.text()
    assert "Sonnet has since been tested again: 45 of 90" in guide.texts("figure")[0]
    assert f"../../{KIT}/receipts/run-2/index.html#x.task-acceptance" in guide.values("href")
    assert "Sonnet has since been tested again: 45 of 90" in read_page(retested, "guides/lead/index.html").text()
    assert "tested again" not in retested.page("guides/other/index.html")
    assert newer in retested.run("cite", retested.write("post.md", f"[74%]({URL}#a.task-acceptance)")).ok().out
    assert broken_links(retested.site) == []


def test_a_verdict_with_no_figure_is_marked_wherever_it_is_quoted(retested):
    mark, guide = "cited results: tested again since", read_page(retested, "guides/verdict/index.html")
    listed = {text.split()[0] for text in read_page(retested, "index.html").texts("li") if mark in text}
    assert listed == {"G", "Lead", "Use"}  # the others cite nothing overtaken, or say so in their titles
    for url in ("feed.xml", "releases/0002/index.html", "guides/more/index.html", "evidence.json"):
        assert f"Use Sonnet ({mark})" in retested.page(url)
    assert {f"Use Sonnet ({mark})", f"({mark}) It is the best."} <= set(guide.values("content"))
    assert guide.texts("h1") == ["Use Sonnet"]
    assert with_class(guide, "claim")[0].endswith("(tested again since)")


@pytest.mark.parametrize(
    ("kind", "about", "mark"),
    [
        ("correction", "pets/v1/run-1", "cited results: corrected"),
        ("withdrawal", "pets/v1/run-1", "cited results: withdrawn"),
        ("withdrawal", "guides/g", "withdrawn"),
    ],
)
def test_a_notice_marks_a_guides_verdict_in_the_feed_and_in_previews(two, kind, about, mark):
    two.write(GUIDE, f"# Use Sonnet\n\nIt is the best.\n\n![]({RUN}#table)\n")
    two.release().ok()
    two.write("site/notices/n.md", notice(kind, about))
    two.publish()
    assert {f"Use Sonnet ({mark})", f"({mark}) It is the best."} <= set(read_page(two, PAGE).values("content"))
    assert re.search(f"Use Sonnet [^<]*{mark}", two.page("feed.xml"))
    assert ("cited results" in two.page("index.html")) == (about != "guides/g")


def test_a_wrong_anchor_is_answered_with_the_same_models_figures(project):
    project.score([row(1, "model-a"), row(1, "model-b")], manifest(["model-a", "model-b"])).ok()
    project.write(GUIDE, f"# G\n\n[]({RUN}#model-b.accuracy) []({RUN}#model-b.lead-over-a)\n")
    said = project.run("check").refused('"model-b.lead-over-model-a"').text
    assert '"model-a.' not in said


def test_a_comparison_with_the_newer_result_has_it_only_in_the_note(retested):
    page = read_page(retested, "guides/fall/index.html")
    assert "It fell from 74.4% to 50.0%." in page.text()
    assert ["tested again" in note for note in with_class(page, "source-note")] == [True, False]


def test_an_unchanged_result_is_only_in_the_note_which_names_other_settings(project):
    project.score().ok()
    declared = [configuration(name, parameters={"temperature": 1}) for name in "ab"]
    project.score(None, manifest(run_id="run-2", configurations=declared, started_at="2027-01-03T00:00:00Z")).ok()
    project.write(GUIDE, f"# G\n\nIt got []({RUN}#a.task-acceptance).\n")
    project.publish()
    page = read_page(project, PAGE)
    assert "It got 3 of 3." in page.text()
    assert with_class(page, "source-note")[0].endswith("tested again since: 3 of 3, 100%, with other settings")


def test_a_newer_result_that_differs_only_in_its_upper_end_is_in_the_text(project):
    cases = [case(number, expected={"city": "Oslo"}) for number in (1, 2, 3)]
    settings = "format: 3\noutput: text\nfields:\n  city: {rule: answer, kind: text}\n"
    wrong = {"id": "blank", "case_id": "c1", "output": "", "fails": "parse", "why": "It gives no answer."}
    project.add_kit(cases=cases, schema={"type": "object"}, settings=settings, controls=[wrong])
    for number, last in ((1, ""), (2, "Perhaps Oslo, or else Bergen.")):
        rows = [row(1, output="Oslo"), row(2, output="Oslo"), row(3, output=last)]
        project.score(rows, manifest(["a"], run_id=f"run-{number}", started_at=f"2027-01-0{number}T00:00:00Z")).ok()
    project.write(GUIDE, f"# G\n\nIt got []({RUN}#a.task-acceptance).\n")
    project.publish()
    assert "It got 2 of 3 (tested again since: 2 to 3 of 3" in read_page(project, PAGE).text()


def test_a_guide_that_cites_a_corrected_score_shows_the_notice_and_the_new_score(two):
    two.write(GUIDE, f"# G\n\nIt got [%]({RUN}#a.task-acceptance).\n")
    two.publish()
    two.run("revise", "pets", "--reason", "A key was wrong.").ok()
    first, *others = two.read("kits/pets/v2/fixture.jsonl").splitlines()
    wrong = json.loads(others[0])
    others[0] = json.dumps(wrong | {"expected": wrong["expected"] | {"name": "Nobody"}})
    two.write("kits/pets/v2/fixture.jsonl", "\n".join([first, *others]) + "\n")
    two.run("rescore", "pets/v1/run-1", "--to", "pets/v2").ok()
    two.write("site/notices/key.md", notice("correction", "pets/v1", "One key was wrong."))
    two.publish()
    page = read_page(two, PAGE)
    assert "It got 74.4% (since scored again; corrected; now 64 of 90, 71.1%, v2)" in page.text()
    assert re.search("rests on has been corrected.*One key was wrong.*It got", page.text())
    assert "../../kits/pets/v2/receipts/run-1/index.html#a.task-acceptance" in page.values("href")
    assert "Released" in page.texts("header")[-1]

    two.write(GUIDE, "# G\n\nIt got [%](evidence:pets/v2/run-1#a.task-acceptance).\n")
    two.publish()
    page = read_page(two, PAGE)
    assert "Amended" in page.texts("header")[-1] and "rests on" not in page.text()
