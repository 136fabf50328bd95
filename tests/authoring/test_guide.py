"""Each task of the guide and each recipe, followed to the letter. No reply here comes from a model."""

import csv
import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.authoring.following import follow, page, run
from tests.support.gateway import Gateway, completion
from tests.support.html import broken_links, read_page
from tests.support.projects import cli, snapshot

RECIPES = {section.partition("\n")[0]: section for section in page("reference/recipes.md").split("\n## ")[1:]}
READERS_SERVER = "http://127.0.0.1:8080/v1"
READERS_REPOSITORY = "https://github.com/OWNER/REPOSITORY.git"


def filling_in(name, verdict_of):
    """Stands in for the reader who is asked to fill in a review sheet."""

    def by_hand(lead):
        if "fill in its `verdict` column" in lead:
            rows = list(csv.DictReader(Path(name).read_text(encoding="utf-8-sig").splitlines()))
            with open(name, "w", newline="", encoding="utf-8") as stream:
                sheet = csv.DictWriter(stream, list(rows[0]))
                sheet.writeheader()
                sheet.writerows(row | {"verdict": verdict_of(row["output"])} for row in rows)

    return by_hand


def served_by(gateway, name):
    assert READERS_SERVER in page(name)
    return page(name).replace(READERS_SERVER, gateway.url)


def ranking(project):
    [kit] = project.json("site/public/evidence.json")["kits"]
    return kit["ranking"]


def test_publishing_leads_to_a_cited_figure_and_a_pushed_tag(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    (tmp_path / "gitconfig").write_text("[user]\nname = Reader\nemail = reader@example.com\n")
    origin, clone = tmp_path / "origin.git", tmp_path / "clone"
    subprocess.run(["git", "init", "--bare", origin], check=True)
    with Gateway(lambda request: completion("answer: 120")) as gateway:
        here = follow(served_by(gateway, "guide/publish.md").replace(READERS_REPOSITORY, str(origin)), tmp_path)

    cited = "receipts/first/index.html#made-up-small.task-acceptance"
    assert any(link.endswith(cited) for link in read_page(here, "guides/measures/index.html").values("href"))
    assert not (here.site / "kits/sample").exists()
    assert not any(b"example.com" in content for content in snapshot(here.root / "kits/capitals").values())
    assert here.readout("times/v1/first")["configurations"][0]["task_acceptance"] == {"count": 3, "of": 6}

    subprocess.run(["git", "clone", "--branch", "release-1", origin, clone], check=True)
    cli("build", "--root", clone).ok()
    assert snapshot(clone / "site/public") == snapshot(here.site)


def test_the_leaderboard_tells_a_clear_lead_from_chance(tmp_path):
    first, second, third = ranking(follow(page("guide/leaderboard.md"), tmp_path))
    assert [(row["model"], row["contender"]) for row in (first, second, third)] == [
        ("made-up-large", True),
        ("made-up-medium", True),
        ("made-up-small", False),
    ]
    assert (first["lead"]["verdict"], second["lead"]["verdict"]) == ("chance", "clear")
    assert (first["lead"]["low"], first["lead"]["high"]) == pytest.approx((-6.5, 16.2), abs=0.1)


def test_the_report_on_rag_and_an_agent_shows_passages_and_tool_calls(tmp_path):
    here = follow(page("guide/rag-and-agents.md"), tmp_path)
    for kit, shown in {"shop": "We close at five.", "support": "Parking is free.", "orders": "Cancelled."}.items():
        assert shown in read_page(here, f"kits/{kit}/v1/receipts/first/cases/1/index.html").text()
    assert here.readout("support/v1/first")["configurations"][0]["task_acceptance"] == {"count": 1, "of": 2}
    figures = here.run("readout", "orders/v1/first").ok().out
    assert re.search(r"pass-any-2 .*\(100%\)", figures)
    assert re.search(r"pass-all-2 .*\(0%\)", figures)


def test_the_judge_is_tested_first_and_then_checked_by_a_person(tmp_path):
    def judge(request):
        faithful = "Bus fares rise in May." in request.user or "will open on Sundays." in request.user
        return completion(json.dumps({"reason": "A scripted reason.", "verdict": faithful}))

    with Gateway(judge) as gateway:
        by_hand = filling_in("check.csv", lambda output: "no")
        here = follow(served_by(gateway, "guide/judge.md"), tmp_path, by_hand)
    assert len(gateway.requests) == 3 + 2  # the controls, then the replies
    assert here.readout("summaries/v1/first")["configurations"][0]["task_acceptance"] == {"count": 0, "of": 2}
    text = read_page(here, "kits/summaries/v1/receipts/first/index.html").text()
    assert "Does the reply summarise the text" in text
    assert re.search(r"agree[^.]* 1 of 2", text)


@pytest.mark.parametrize(("results", "code"), [("results.csv", 1), ("baseline.csv", 0)])
def test_the_workflow_of_the_gate_fails_only_on_a_regression(tmp_path, monkeypatch, results, code):
    here = follow(page("guide/gate.md"), tmp_path)
    monkeypatch.chdir(here.root)
    steps = yaml.safe_load(here.read(".github/workflows/gate.yml"))["jobs"]["gate"]["steps"]
    install, _, add, compare = [step["run"] for step in steps if "run" in step]
    assert len(list(here.root.glob(install.removeprefix("pip install ")))) == 1
    here.write("results.csv", here.read(results))
    run(add)
    assert ("`case-1`" in run(compare.partition(">>")[0], code)) == bool(code)


def test_the_shared_report_opens_from_disk_and_holds_nothing_private(tmp_path):
    here = follow(page("guide/share.md"), tmp_path)
    zipfile.ZipFile(here.root / "report.zip").extractall(tmp_path / "received")
    report = tmp_path / "received/public"
    assert broken_links(report) == []
    bundle = report / "kits/support/v1/receipts/first/bundle.zip"
    cli("verify", bundle).ok()
    zipfile.ZipFile(bundle).extractall(report / "unpacked")
    everything = b"".join(snapshot(report).values())
    assert b"the warranty" in everything
    assert [text for text in (b"ada@example.com", b"unannounced", b"held-out") if text in everything] == []

    here.run("build", "--drafts").ok()
    assert "unannounced" in here.read("site/preview/kits/held-out/v1/cases/1/index.html")


def test_a_retest_replaces_the_ranked_result_and_links_to_what_changed(tmp_path):
    here = follow(page("guide/retest.md"), tmp_path)
    assert [row["run_id"] for row in ranking(here)] == ["week-3"]
    links = read_page(here, "models/made-up-large/index.html").values("href")
    assert any("week-3" in link and "#case-case-41" in link for link in links)
    assert "13.3 points, more than chance explains" in here.page("kits/measures/v1/compare/data.js")


def test_a_correction_keeps_the_old_score_under_a_notice(tmp_path):
    here = follow(page("guide/correct.md"), tmp_path)
    old = read_page(here, "kits/measures/v1/receipts/first/index.html").text()
    assert "should have been 200" in old
    assert "1 of 2" in old
    assert "corrected" in here.page("kits/measures/v1/receipts/first/badges/made-up-small.svg")
    assert "2 of 2" in read_page(here, "kits/measures/v2/receipts/first/index.html").text()


def test_starting_from_cases_gives_a_kit_that_can_be_run(started):
    follow(page("reference/new-kits.md"), started.root)
    started.run("run", "units", "--mode", "instructional").ok()


def test_each_kind_of_evaluation_that_the_guide_leaves_out_has_a_recipe():
    kinds = ["Multiple choice", "Extraction", "Classification", "Human review"]
    assert list(RECIPES) == [*kinds, "Equivalent answers in mathematics", "Tool calls"]


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_gives_what_it_says_and_can_be_published(started, title):
    if "math_verify" in RECIPES[title]:
        pytest.importorskip("math_verify")
    assert "```text" in RECIPES[title]
    by_hand = filling_in("review.csv", lambda output: "poor" if "Rules are rules" in output else "good")
    follow(RECIPES[title], started.root, by_hand)
    started.publish()


def test_a_data_frame_becomes_a_released_ranking(tmp_path):
    here = follow(page("guide/python.md"), tmp_path)
    assert [row["id"] for row in here.readout("capitals/v1/first")["configurations"]] == ["small", "large"]
    assert "3 of 3" in read_page(here, "kits/capitals/v1/receipts/first/index.html").text()
