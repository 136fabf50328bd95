"""A figure has all its open notices, a notice follows the outputs or text that it is about, and a dispute can close."""

import pytest

from generator.project.layout import Project as Layout
from generator.project.notices.notice import Notice, Standing
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject
from tests.support.html import broken_links, read_page
from tests.support.projects import KIT, case, row
from tests.trust.helpers import GUIDE, add_run, holders, index, notice, statuses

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


@pytest.mark.parametrize(
    ("kind", "status", "of_copies"),
    [
        ("correction", "corrected", "corrected"),
        ("dispute", "disputed", "disputed"),
        ("withdrawal", "withdrawn", "current"),
    ],
)
def test_a_later_notice_is_seen_from_every_copy(small, kind, status, of_copies):
    for run in (ORIGIN, COPY):
        rescore(small, run)
        small.release().ok()
    notice(small, kind, ORIGIN)
    said = small.release().ok().out
    small.run("build").ok()
    assert [statuses(small)[run] for run in (ORIGIN, COPY, "pets/v3/run-1")] == [status, of_copies, of_copies]
    assert f"{COPY} was rescored from {ORIGIN}, which has a {kind}" in said
    assert notices_on(small, "v2") == [(kind, ORIGIN)]


@pytest.mark.parametrize(("kind", "status"), [("dispute", "disputed"), ("withdrawal", "current")])
def test_a_new_copy_says_so_and_may_replace_a_withdrawn_run(small, kind, status):
    small.release(notice(small, kind, ORIGIN)).ok()
    rescore(small)
    assert f"{COPY} was rescored from {ORIGIN}, which has a {kind}" in small.release().ok().out
    small.run("build").ok()
    assert (statuses(small)[COPY], notices_on(small, "v2")) == (status, [(kind, ORIGIN)])


def test_a_correction_does_not_hide_a_dispute(small):
    notice(small, "dispute", CASE)
    notice(small, "correction", "pets/v1")
    small.publish()
    assert statuses(small)[ORIGIN] == "disputed"
    assert index(small)["kits"][0]["receipts"][0]["open_notices"] == ["dispute", "correction"]
    for url in (
        *(f"{KIT}/receipts/run-1/{name}.svg" for name in ("badges/a", "charts/ranking")),
        *(f"{folder}index.html" for folder in ("", "kits/pets/", "models/", "guides/choosing/")),
        "feed.xml",
    ):
        assert "a case is disputed" in small.page(url) and "corrected" in small.page(url), url


@pytest.mark.parametrize("about", [CASE, "pets/v1/run-1"])
def test_a_kits_page_says_why_it_is_disputed_and_does_not_repeat_it(project, about):
    rows = [row(number, name) for number in (1, 2, 3) for name in "abcdefgh"]
    project.score(rows).ok()
    notice(project, "dispute", about, text="It could be either.")
    project.publish()
    page = read_page(project, "kits/pets/index.html")
    assert "It could be either." in page.text("ranking") and "disputed" in page.text("ranking")
    assert page.text().count("disputed") <= 3
    assert broken_links(project.site) == []


def test_withdrawing_a_copy_says_that_its_origin_counts_again(small):
    rescore(small)
    small.release().ok()
    notice(small, "withdrawal", COPY)
    assert ORIGIN in small.release().ok().out.partition("will count again")[2]


@pytest.mark.parametrize(
    ("kind", "about", "words"),
    [
        ("withdrawal", ORIGIN, "F1"),
        ("withdrawal", "pets/v1", "F1"),
        ("removal", ORIGIN, "F1"),
        ("removal", "pets/v1", ""),
    ],
)
def test_a_closed_badge_does_not_turn_into_another_figure(project, kind, about, words):
    cases = [case(number, expected={"tags": ["x", "y"]}) for number in (1, 2, 3)]
    schema = {"type": "object", "required": ["tags"], "properties": {"tags": {"type": "array"}}}
    project.add_kit(cases=cases, schema=schema, settings="format: 2\nheadline: f1\nfields:\n  tags: set\n")
    add_run(project, "run-1", [row(number, name, output='{"tags": ["x"]}') for number in (1, 2, 3) for name in "ab"])
    project.release().ok()
    notice(project, kind, about)
    project.publish()
    badge = project.page(f"{KIT}/receipts/run-1/badges/a.svg")
    assert "accepted" not in badge and words in badge
    assert {"withdrawal": "withdrawn", "removal": "removed"}[kind] in badge


def test_a_guides_summary_does_not_take_the_status_of_another_run_that_it_links_to(small):
    add_run(small, "old")
    figure = "[3 of 3](evidence:pets/v1/run-1#a.task-acceptance)"
    small.write(GUIDE, f"# Choosing\n\nIt got {figure}.\n\nBefore: [](evidence:pets/v1/old#a.task-acceptance).\n")
    small.release().ok()
    notice(small, "withdrawal", "pets/v1/old")
    small.publish()
    listed = read_page(small, "index.html").text("guides")
    title, _, summary = listed.partition("It got")
    assert summary.strip() == "3 of 3."
    assert "cited results: withdrawn" in title


def rename(project):
    text = project.read(GUIDE)
    (project.root / GUIDE).unlink()
    project.write("site/guides/picking.md", f"---\nreplaces: choosing\n---\n{text}")


@pytest.mark.parametrize(("kind", "status"), [("dispute", "disputed"), ("withdrawal", "withdrawn")])
@pytest.mark.parametrize("comes_first", [True, False])
def test_a_notice_follows_a_guide_to_its_new_name(small, kind, status, comes_first):
    rename(small)
    path = notice(small, kind, "guides/choosing", text="The advice is doubtful.")
    small.release(path if comes_first else "guides/picking").ok()
    said = small.release().ok().out
    small.run("build").ok()
    assert statuses(small)["guides/picking"] == status
    assert "under its earlier name: choosing The advice" in read_page(small, "guides/picking/index.html").text()
    assert f"guides/picking replaces guides/choosing, which has a {kind}" in said


def test_a_removal_under_a_guides_old_name_takes_its_text_down(small):
    rename(small)
    small.release().ok()
    notice(small, "removal", "guides/choosing")
    small.publish()
    assert (statuses(small)["guides/picking"], holders(small.site, "A got")) == ("removed", [])


@pytest.mark.parametrize("together", [True, False])
def test_a_removed_guide_does_not_come_back_under_a_new_name(small, together):
    path = notice(small, "removal", "guides/choosing")
    if not together:
        small.release(path).ok()
    rename(small)
    small.release().refused("picking.md", "guides/choosing is removed")


def test_a_rewrite_that_an_earlier_generator_released_in_a_removed_guides_place_stays(small, monkeypatch):
    notice(small, "removal", "guides/choosing")
    small.write("site/guides/picking.md", "---\nreplaces: choosing\n---\n# Picking\n\nOther words.\n")
    with monkeypatch.context() as earlier_generator:
        earlier_generator.setattr(Publication, "_refuse_replacing_removed", lambda _: None, raising=False)
        small.release().ok()
    small.run("build").ok()
    assert "Other words." in small.page("guides/picking/index.html")


def test_a_dispute_follows_a_case_into_a_later_version_and_its_new_runs(small):
    notice(small, "dispute", CASE, text="It could be either.")
    small.release().ok()
    small.run("revise", "pets", "--reason", "More to come.").ok()
    add_run(small, "fresh")
    small.publish()
    assert (statuses(small)["pets/v2"], statuses(small)["pets/v2/fresh"]) == ("disputed", "disputed")
    assert "It could be either." in read_page(small, "kits/pets/v2/cases/1/index.html").text("case-c2")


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
    assert "It could be either." in page and "the case and its expected answer were the same" in page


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
        ({"resolves": "null"}, "must name the dispute"),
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
