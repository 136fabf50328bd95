"""A status travels to a run's rescored copies, and a dispute can be closed."""

import pytest

from generator.project.layout import Project as Layout
from generator.project.notices.notice import Notice, Standing
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject
from tests.support.projects import case
from tests.trust.helpers import index, notice, statuses

ORIGIN, COPY, CASE = "pets/v1/run-1", "pets/v2/run-1", "pets/v1#case-c2"


def rescore(project, run=ORIGIN):
    project.run("revise", "pets", "--reason", "A better key.").ok()
    project.run("rescore", run).ok()


def notices_on(project, version):
    (kit,) = [kit for kit in index(project)["kits"] if kit["version"] == version]
    return [(found["kind"], found["about"]) for found in kit["receipts"][0]["notices"]]


def resolution(project, about=ORIGIN, resolves="dispute", date="2027-01-02"):
    front = f"kind: resolution\nabout: '{about}'\ndate: {date}\nresolves: {resolves}"
    project.write("site/notices/settled.md", f"---\n{front}\n---\nThe logs bear the run out.\n")


@pytest.mark.parametrize(("kind", "status"), [("dispute", "disputed"), ("withdrawal", "withdrawn")])
def test_a_later_notice_is_seen_from_every_copy(small, kind, status):
    for run in (ORIGIN, COPY):
        rescore(small, run)
        small.release().ok()
    notice(small, kind, ORIGIN)
    said = small.release().ok().out
    small.run("build").ok()
    assert [statuses(small)[run] for run in (ORIGIN, COPY, "pets/v3/run-1")] == [status, "disputed", "disputed"]
    assert f"{COPY} was rescored from {ORIGIN}, which has a {kind}" in said
    assert notices_on(small, "v2") == [(kind, ORIGIN)]


@pytest.mark.parametrize(("kind", "status"), [("dispute", "disputed"), ("withdrawal", "current")])
def test_a_new_copy_says_so_and_may_replace_a_withdrawn_run(small, kind, status):
    small.release(notice(small, kind, ORIGIN)).ok()
    rescore(small)
    assert f"{COPY} was rescored from {ORIGIN}, which has a {kind}" in small.release().ok().out
    small.run("build").ok()
    assert (statuses(small)[COPY], notices_on(small, "v2")) == (status, [(kind, ORIGIN)])


def test_a_notice_on_the_old_key_stays_with_it(small):
    rescore(small)
    notice(small, "dispute", "pets/v1")
    small.publish()
    assert (statuses(small)[ORIGIN], statuses(small)[COPY]) == ("disputed", "current")


@pytest.mark.parametrize("kind", ["dispute", "withdrawal"])
@pytest.mark.parametrize("comes_first", [True, False])
def test_a_doubt_about_a_case_follows_it_into_a_copy_that_keeps_it(small, kind, comes_first):
    rescore(small)
    doubt = notice(small, kind, CASE, text="It could be either.")
    small.release(doubt if comes_first else COPY).ok()
    assert f"{COPY} keeps {CASE} and its key unchanged, and that case has a {kind}" in small.release().ok().out
    small.run("build").ok()
    assert (statuses(small)[COPY], notices_on(small, "v2")) == ("disputed", [(kind, CASE)])
    page = small.page("kits/pets/v2/receipts/run-1/cases/1/index.html")
    assert "It could be either." in page and "The case and its key are unchanged" in page


def test_a_new_key_or_a_resolution_answers_a_doubt_about_a_case(small):
    notice(small, "dispute", CASE)
    notice(small, "dispute", "pets/v1#case-c3", name="mended")
    small.release().ok()
    small.run("revise", "pets", "--reason", "A better key.").ok()
    small.write("kits/pets/v2/fixture.jsonl", [case(1), case(2), case(3) | {"expected": case(1)["expected"]}])
    small.run("rescore", ORIGIN).ok()
    small.publish()
    assert (statuses(small)[COPY], notices_on(small, "v2")) == ("disputed", [("dispute", CASE)])
    resolution(small, CASE)
    small.publish()
    assert (statuses(small)[ORIGIN], statuses(small)[COPY]) == ("disputed", "current")


def test_a_resolution_closes_its_dispute_and_no_other(small):
    rescore(small)
    notice(small, "dispute", ORIGIN)
    small.publish()
    resolution(small)
    small.run("build").ok()
    assert statuses(small)[ORIGIN] == "disputed"
    small.publish()
    assert (statuses(small)[ORIGIN], statuses(small)[COPY]) == ("current", "current")
    assert notices_on(small, "v1") == [("dispute", ORIGIN), ("resolution", ORIGIN)]
    notice(small, "dispute", ORIGIN, name="again")
    small.publish()
    assert statuses(small)[ORIGIN] == "disputed"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"resolves": "dispte"}, 'Did you mean "dispute"'),
        ({"resolves": "correction"}, "only a dispute can be closed"),
        ({"resolves": "null"}, "names the dispute"),
        ({"about": "pets/v1"}, f"the dispute is about {ORIGIN}"),
        ({"date": "2026-12-01"}, "which is later"),
    ],
)
def test_a_resolution_must_fit_its_dispute(small, changes, words):
    notice(small, "dispute", ORIGIN)
    notice(small, "correction", ORIGIN)
    resolution(small, **changes)
    small.release().refused("settled.md", words)


def test_a_notice_from_the_future_is_refused_but_one_that_was_released_still_builds(small, monkeypatch):
    path = notice(small, "dispute", ORIGIN)
    small.edit(path, "2027-01-02", "2972-01-02")
    small.release().refused(path, "2972-01-02 is in the future")
    with monkeypatch.context() as earlier_generator:
        earlier_generator.setattr("generator.project.releases.new_release._notices_from_the_future", lambda *_: [])
        small.release().ok()
    small.edit(path, "The reason", "A better reason")
    small.publish()


def test_a_withdrawn_run_keeps_its_date_and_models_and_a_removed_one_does_not(small):
    small.release(notice(small, "withdrawal", ORIGIN)).ok()
    manifest = Publication(Layout(small.root)).withdrawn_receipt(Subject.parse(ORIGIN)).receipt.manifest
    assert (manifest.started_at[:10], manifest.configurations[0].model_id) == ("2027-01-01", "scripted-a")
    small.release(notice(small, "removal", ORIGIN)).ok()
    assert Publication(Layout(small.root)).withdrawn_receipt(Subject.parse(ORIGIN)) is None


def test_asking_for_each_case_does_not_read_every_notice_again():
    class Counting(list):
        passes = 0

        def __iter__(self):
            self.passes += 1
            return super().__iter__()

    notices = Counting(Notice(f"{n}.md", "dispute", Subject.parse("pets/v1"), f"c{n}", "2027-01-02") for n in range(99))
    standing = Standing(notices)
    for number in range(99):
        assert (standing.status, standing.of_case(f"c{number}").notices[0].path) == ("disputed", f"{number}.md")
    assert notices.passes == 2
