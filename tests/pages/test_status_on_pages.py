"""A notice, or the fact that something is a draft, reaches every page that shows what it is about."""

from tests.pages.showcase import notice
from tests.support.html import Html, broken_links, read_page
from tests.support.projects import KIT, answer, manifest, row
from tests.trust.helpers import add_run

RUN = f"{KIT}/receipts/run-1"


def test_a_rescored_copy_shows_a_dispute_of_its_origin_and_says_whose_it_is(many):
    for url in ("index.html", "cases/1/index.html"):
        page = read_page(many, f"kits/invoices/v2/receipts/month-4/{url}")
        assert "This is about the run whose outputs were scored again here: v1 · month-4 The reason" in page.text()
    assert "scored again here" not in read_page(many, "kits/invoices/v1/receipts/month-4/index.html").text()


def test_a_closed_dispute_is_shown_as_history(many):
    page = read_page(many, "kits/recipes/v1/receipts/month-2/index.html")
    assert "This dispute has been closed. Dispute closed 2 January 2027" in page.text()
    assert [name for name in page.values("class") if name.startswith("notice")] == ["notice settled"] * 2
    assert "disputed" not in page.text() + read_page(many, "kits/recipes/index.html").text()


def test_a_copy_that_replaces_a_withdrawn_run_says_so(project):
    project.score().ok()
    project.release().ok()
    project.add_kit("kits/pets/v2", settings=project.read(f"{KIT}/kit.yaml") + "revision: {of: v1, reason: Again.}\n")
    project.run("rescore", "pets/v1/run-1", "--to", "pets/v2").ok()
    project.write("site/notices/w.md", notice("withdrawal", "pets/v1/run-1"))
    project.publish()
    assert (
        "This scoring replaces the withdrawn one."
        in read_page(project, "kits/pets/v2/receipts/run-1/index.html").text()
    )


def test_a_notice_on_a_case_page_keeps_its_cited_figure(many):
    counts = {found["id"]: found["task_acceptance"] for found in many.readout("tickets/v1/month-1")["configurations"]}
    for folder in ("kits/tickets/v1", "kits/tickets/v1/receipts/month-3"):
        page = read_page(many, f"{folder}/cases/1/index.html")
        assert f"It scored {counts['curlew']['count']} of 16" in page.text("case-c2")
        assert "It scored" not in page.text("case-c3")


def test_a_withdrawn_run_keeps_its_date_its_models_and_its_one_case_pages(project):
    long = answer(2) + " " * 400_000
    rows = [row(number, name, output=long + "\n" * number) for number in (1, 2, 3) for name in "ab"]
    project.score(rows, manifest(run_id="run 1", started_at="2026-03-04T09:00:00+00:00")).ok()
    project.publish()
    folder = f"{KIT}/receipts/run-1"
    assert (project.site / folder / "cases/1/2.html").is_file()
    project.write("site/notices/w.md", notice("withdrawal", "pets/v1/run-1"))
    project.publish()
    for url in (f"{folder}/index.html", "runs/index.html", "kits/pets/index.html"):
        text = read_page(project, url).text()
        assert all(words in text for words in ("run 1", "4 March 2026", "scripted-a", "scripted-b", "withdrawn"))
    page = read_page(project, f"{folder}/cases/1/2.html")
    assert "The reason, in one sentence." in page.text() and "case-c2" in page.values("id")
    assert broken_links(project.site) == []


def test_the_preview_marks_all_that_is_not_released(project):
    project.score().ok()
    for name in ("kept", "edited"):
        project.write(f"site/guides/{name}.md", f"# {name}\n\nWords.\n")
    project.write("site/notices/old.md", notice("correction", "pets/v1/run-1", "Old words."))
    project.release().ok()
    project.write("site/guides/edited.md", "# edited\n\nOther words.\n")
    project.write("site/guides/new.md", "# new\n\nWords.\n")
    project.write("site/notices/new.md", notice("dispute", "pets/v1/run-1", "New words."))
    project.write(f"{KIT}/LIMITS.md", "Other limits.\n")
    project.score([row(1)], manifest("a", run_id="next")).ok()
    project.run("build", "--drafts").ok()

    def text(url, anchor="main"):
        return Html(project.read(f"site/preview/{url}")).text(anchor)

    assert text("index.html", "guides") == "Guides edited edit not releasedOther words. keptWords. new draftWords."
    assert "draft" in text("guides/new/index.html") and "edit not released" in text("guides/edited/index.html")
    assert "Dispute 2 January 2027 draft New words." in text(f"{RUN}/index.html")
    assert "Correction 2 January 2027 Old words." in text(f"{RUN}/index.html")
    assert "edit not released Other limits." in text(f"{RUN}/index.html", "limits")
    assert "Pets edit not released" in text("index.html", "kits")
    assert "draft" in project.read(f"site/preview/{KIT}/receipts/next/badges/a.svg")
    assert "draft" not in project.read(f"site/preview/{RUN}/badges/a.svg")
    project.run("build").ok()
    assert not any("not released" in path.read_text("utf-8") for path in project.site.rglob("*.html"))


def test_a_figure_that_was_scored_again_says_so_wherever_it_is_cited(project):
    add_run(project, "run-1")
    project.write("site/guides/post.md", "# Post\n\nIt got [](evidence:pets/v1/run-1#a.task-acceptance).\n")
    project.publish()
    shown_in = ["guides/post/index.html", "kits/pets/v1/receipts/run-1/badges/a.svg"]
    assert not any("since scored again" in project.page(url) for url in shown_in)
    project.run("revise", "pets", "--reason", "Any letter case.").ok()
    settings = project.read("kits/pets/v2/kit.yaml")
    project.write("kits/pets/v2/kit.yaml", settings.replace("name: equals", "name: {rule: equals, case: fold}"))
    project.run("rescore", "pets/v1/run-1").ok()
    project.publish()
    assert all("since scored again" in project.page(url) for url in shown_in)


def test_a_notice_about_a_misspelt_case_is_given_the_whole_anchor(project):
    project.write("site/notices/doubt.md", notice("dispute", "pets/v1#case-c11"))
    project.run("check").refused('Did you mean "#case-c1"?')


def test_a_release_shows_the_caveats_that_it_will_publish(project):
    add_run(project, "run-1", [row(1, "a", finish_reason="length"), row(1, "b")])
    assert "1 reply cut off" in project.release().ok().out
