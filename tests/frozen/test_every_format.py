"""What every later generator must do with each frozen project. A project's own test file says what is in it."""

import shutil

import pytest

from tests.frozen.recorded import HERE, counts, expected_of, runs, verdicts
from tests.support.html import broken_links
from tests.support.projects import Project, cli, snapshot
from tests.trust.helpers import index, members, statuses

CITATIONS = {
    "format1": "[2 of 3](evidence:rules/v2/paired#a.task-acceptance)",
    "format2": "[5 of 6](evidence:orders/v1/paired#a.task-acceptance)",
    "format3": "[50 of 52](evidence:sums/v1/parts#a.task-acceptance)",
}
for_every_format = pytest.mark.parametrize("name", CITATIONS)


@for_every_format
def test_the_verdicts_are_the_same(built, name):
    assert verdicts(built(name)) == expected_of(name)["verdicts"]


@for_every_format
def test_the_counts_are_the_same(built, name):
    assert counts(built(name)) == expected_of(name)["counts"]


@for_every_format
def test_the_releases_statuses_and_urls_are_the_same(built, name):
    frozen, expected = built(name), expected_of(name)
    assert [release["id"] for release in index(frozen)["releases"]] == expected["releases"]
    assert statuses(frozen) == expected["statuses"]
    assert set(expected["urls"]) - set(snapshot(frozen.site)) == set()
    assert broken_links(frozen.site) == []


@for_every_format
def test_nothing_in_it_is_a_draft(built, name):
    report = built(name).run("check", "--json").ok().json()
    assert report["drafts"] == report["pending"] == []


@pytest.mark.parametrize(
    ("name", "suffix", "subject", "release", "count"),
    [
        ("format1", "bundle", "rules/v1/paired", 1, "a: accepted 1 of 3"),
        ("format2", "bundle", "orders/v1/paired", 0, "accepted 5 of 6"),
        ("format2", "parts-bundle", "sums/v1/parts", 1, "accepted 6 of 8"),
        ("format3", "bundle", "support/v1/judged-reviewed", 1, "accepted 3 of 3"),
        ("format3", "parts-bundle", "sums/v1/parts", 0, "a: accepted 50 of 52"),
    ],
)
def test_a_bundle_downloaded_then_verifies_and_has_the_same_files(built, name, suffix, subject, release, count):
    frozen, bundle = built(name), HERE / f"{name}-{suffix}.zip"
    release_id = expected_of(name)["releases"][release]
    assert count in cli("verify", bundle, "--run-kit-code", "--release-id", release_id).ok().out
    rebuilt = frozen.site / runs(frozen)[subject]["downloads"]["bundle"]
    assert members(rebuilt.read_bytes()) == members(bundle.read_bytes())


@for_every_format
def test_the_ledger_can_go_on(built, name, tmp_path):
    project = Project(shutil.copytree(built(name).root, tmp_path / "project"))
    project.write("site/guides/later.md", f"# Later\n\n{CITATIONS[name]}\n")
    assert f"{len(expected_of(name)['releases']) + 1} releases" in project.publish().out
