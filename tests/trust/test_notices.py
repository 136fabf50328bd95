"""Notices, and how their status travels."""

import re

import pytest

from generator.evidence.scoring import scorer
from tests.support.projects import KIT, answer, cli, row, snapshot
from tests.trust.helpers import BUNDLE, GUIDE, RECEIPT, SIX_ROWS, add_run, index, lasting_urls, notice, statuses

STATUS = {"correction": "corrected", "dispute": "disputed", "withdrawal": "withdrawn", "removal": "removed"}
RUN = "kits/pets/v1/receipts/run-1"
REASON = "The reason is given here."
CITING = "# {}\n\nA got [](evidence:pets/v1/run-1#a.task-acceptance).\n"


def issue(project, kind, about):
    """Publish a notice, and see that it costs no URL."""
    urls = lasting_urls(project)
    notice(project, kind, about)
    project.publish()
    assert urls <= set(snapshot(project.site))
    assert index(project)["notices"][-1] == {"slug": kind, "kind": kind, "about": about, "date": "2027-01-02"}


def says(project, url, words):
    return words in re.sub("<[^>]*>", "", project.page(url)).lower()


@pytest.mark.parametrize("kind", STATUS)
@pytest.mark.parametrize("about", ["pets/v1", "pets/v1/run-1"])
def test_on_a_kit_version_or_a_receipt(small, kind, about):
    status = STATUS[kind]
    assert not says(small, "guides/choosing/index.html", status)
    issue(small, kind, about)
    of_kit = status if about == "pets/v1" else "current"
    assert statuses(small) == {"pets/v1": of_kit, "pets/v1/run-1": status, "guides/choosing": "current"}
    for url in (f"{RUN}/index.html", f"{RUN}/cases/1/index.html"):
        assert REASON in small.page(url)
        assert "2027" in small.page(url)
    assert (REASON in small.page(f"{KIT}/index.html")) == (about == "pets/v1")
    assert says(small, f"{RUN}/badges/a.svg", status)
    assert says(small, "guides/choosing/index.html", status)
    assert says(small, "guides/choosing/index.html", "3 of 3")
    run = index(small)["kits"][0]["receipts"][0]
    assert run["recomputed"] == (kind in ("correction", "dispute"))
    assert all(status in figure["text"] for figure in run["figures"])
    assert run["configurations"][0]["task_acceptance"] == {"count": 3, "of": 3}


@pytest.mark.parametrize(
    ("kind", "status"),
    [("correction", "corrected"), ("dispute", "disputed"), ("withdrawal", "disputed"), ("removal", "removed")],
)
def test_on_a_case(small, kind, status):
    """Counts still include a withdrawn case, and a fixture cannot lose one line, so those two differ."""
    issue(small, kind, "pets/v1#case-c2")
    assert statuses(small) == {"pets/v1": status, "pets/v1/run-1": status, "guides/choosing": "current"}
    for url in (f"{KIT}/index.html", f"{KIT}/cases/1/index.html", f"{RUN}/index.html", f"{RUN}/cases/1/index.html"):
        assert REASON in small.page(url)
    assert says(small, f"{RUN}/badges/a.svg", status)
    assert status in small.page("guides/choosing/index.html")


@pytest.mark.parametrize("kind", STATUS)
def test_on_a_guide(small, kind):
    small.write("site/guides/other.md", "# Other\n\nSee [the guide](choosing.md).\n")
    small.publish()
    issue(small, kind, "guides/choosing")
    assert statuses(small)["guides/choosing"] == STATUS[kind]
    assert REASON in small.page("guides/choosing/index.html")
    assert ("A got" in small.page("guides/choosing/index.html")) == (kind != "removal")
    assert ("guides/choosing/" in small.page("sitemap.xml")) == (kind in ("correction", "dispute"))
    assert says(small, "guides/other/index.html", STATUS[kind])


def test_the_gravest_notice_gives_the_status(small):
    for kind, status in (("dispute", "disputed"), ("withdrawal", "withdrawn"), ("correction", "withdrawn")):
        notice(small, kind, "pets/v1/run-1")
        small.publish()
        assert statuses(small)["pets/v1/run-1"] == status


@pytest.mark.parametrize("kind", ["withdrawal", "removal"])
def test_what_is_closed_takes_no_new_citation(small, kind):
    issue(small, kind, "pets/v1/run-1")
    small.write(GUIDE, CITING.format("Choosing, amended"))
    small.release().ok()
    small.write("site/guides/new.md", CITING.format("New"))
    small.release().refused("site/guides/new.md", STATUS[kind])
    small.run("check").refused("site/guides/new.md", STATUS[kind])
    small.run("build").ok()


def test_what_is_withdrawn_still_has_its_hashes_checked_and_its_bundle(small):
    issue(small, "withdrawal", "pets/v1")
    cli("verify", small.site / BUNDLE).ok()
    add_run(small, "late")
    small.release().refused("late.json", "nothing can be added to what is withdrawn")
    for path in (RECEIPT, f"{KIT}/fixture.jsonl"):
        text = small.read(path)
        small.write(path, text + "\n")
        small.run("build").refused(path, "has changed")
        small.write(path, text)


def test_a_draft_notice_excuses_nothing(small):
    notice(small, "removal", "pets/v1/run-1")
    (small.root / RECEIPT).unlink()
    for command in ("build", "check"):
        small.run(command).refused(RECEIPT, "is missing", "release a notice")


def test_a_changed_scorer_is_answered_by_withdrawal_and_rescore(project, monkeypatch):
    add_run(project, "run-1", [row(1, output=answer(1, name="pet 1")), *SIX_ROWS[1:]])
    project.publish()
    monkeypatch.setattr(scorer, "assess_attempt", lambda kit, row: scorer.WHOLLY_RIGHT)
    project.run("build").refused(RECEIPT, 'case "c1"', "withdraw it", "rescore")
    notice(project, "withdrawal", "pets/v1/run-1")
    project.publish()
    project.run("rescore", "pets/v1/run-1").ok()
    project.publish()
    runs = {run["run_id"]: run for run in index(project)["kits"][0]["receipts"]}
    found = {name: (run["status"], run["configurations"][0]["task_acceptance"]["count"]) for name, run in runs.items()}
    assert found == {"run-1": ("withdrawn", 2), "run-1-rescored": ("current", 3)}
    assert runs["run-1-rescored"]["rescored_from"] == "pets/v1/run-1"
    assert "run-1-rescored" in project.page(f"{RUN}/index.html")
    assert "rescored from" in cli("verify", project.site / f"{RUN}-rescored/bundle.zip").ok().out


def test_a_released_notice_keeps_all_but_its_text(small):
    issue(small, "dispute", "pets/v1")
    path = notice(small, "correction", "pets/v1", name="dispute")
    small.release().refused(path, "keeps its kind")
    notice(small, "dispute", "pets/v1", text="Said better.")
    small.publish()
    (small.root / path).unlink()
    assert "Deleted but still published" in small.run("build").ok().out
    assert "Said better." in small.page(f"{KIT}/index.html")


@pytest.mark.parametrize(
    ("kind", "about", "words"),
    [
        ("dispute", "pets/v2", "not a published"),
        ("dispute", "pets/v1#case-c9", "no case"),
        ("dispute", "pets/v1#case-", "is not a kit version"),
        ("dispute", "pets/v1/run-1#a.task-acceptance", "is not a kit version"),
        ("dispute", "../../outside", "not a published"),
        ("retraction", "pets/v1", "expected one of"),
        ("removal", "pets/v1/draft", "never released"),
        ("withdrawal", "pets/v1/draft", "never released"),
    ],
)
def test_a_faulty_notice_is_not_released(small, kind, about, words):
    add_run(small, "draft")
    path = notice(small, kind, about)
    small.release().refused(path, words)
    small.run("build", "--drafts").refused(path, words)
    assert "1 release" in small.run("build").ok().out


def test_a_guide_is_renamed_without_breaking_its_url(small):
    (small.root / GUIDE).unlink()
    small.write("site/guides/picking.md", "---\nreplaces: choosing\n---\n" + CITING.format("Picking"))
    assert "Deleted" not in small.publish().out
    assert "../picking/index.html" in small.page("guides/choosing/index.html")
    assert "guides/choosing/" not in small.page("sitemap.xml") + small.page("index.html")
    assert {guide["slug"]: guide["replaced_by"] for guide in index(small)["guides"]}["choosing"] == "picking"


def test_a_retired_guide_is_not_reported_as_deleted(small):
    (small.root / GUIDE).unlink()
    assert "Deleted but still published" in small.run("build").ok().out
    notice(small, "withdrawal", "guides/choosing")
    assert "Deleted" not in small.publish().out
