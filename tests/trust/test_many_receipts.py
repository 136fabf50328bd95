"""A release of many receipts spreads its files over lists, so that no bundle carries them all."""

import subprocess

import pytest

from generator.evidence.names import sha256
from generator.project.releases.new_release import MOST_RECEIPTS_WITHOUT_LISTS
from tests.support.projects import KIT, cli, make_project
from tests.trust.helpers import BUNDLE, RECEIPT, add_run, copy_of, index, members
from tests.trust.test_bundles import RELEASE_SUMS, SUMS, needs_sha256sum, packed, relisted, tamperings

FEWEST = MOST_RECEIPTS_WITHOUT_LISTS + 1


def released(root, receipts):
    project = make_project(root).add_kit()
    add_run(project, "run-1")
    for number in range(2, receipts + 1):
        project.write(f"{KIT}/receipts/run-{number}.json", project.read(RECEIPT).replace("run-1", f"run-{number}"))
    project.publish()
    return project


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    return released(tmp_path_factory.mktemp("many"), FEWEST)


def release_id(project):
    return sha256((project.root / RELEASE_SUMS).read_bytes())


def test_a_bundle_hardly_grows_with_the_receipts_beside_it(many, tmp_path):
    def mean_bundle(project):
        sizes = [file.stat().st_size for file in project.site.rglob("bundle.zip")]
        return sum(sizes) / len(sizes)

    assert mean_bundle(released(tmp_path, 4 * FEWEST)) < 1.3 * mean_bundle(many)


def test_every_bundle_verifies_against_the_release_id(many):
    assert index(many)["releases"][0]["id"] == release_id(many)
    for number in range(1, FEWEST + 1):
        bundle = many.site / KIT / f"receipts/run-{number}/bundle.zip"
        assert "VERIFIED" in cli("verify", bundle, "--release-id", release_id(many)).ok().out


def test_no_change_deletion_or_addition_passes(many, tmp_path):
    files = members((many.site / BUNDLE).read_bytes())
    del files[SUMS]
    without_kit_list = {
        name: data for name, data in files.items() if b"/README.md\n" not in data and "READ" not in name
    }
    for tampered in [without_kit_list, *(tampered for _, tampered in tamperings(files, 2))]:
        (tmp_path / "bundle.zip").write_bytes(packed(relisted(tampered).items()))
        cli("verify", tmp_path / "bundle.zip", "--release-id", release_id(many)).refused("error: ")


def test_a_list_is_held_to_the_records(many, tmp_path):
    project = copy_of(many, tmp_path / "copy")
    file = next((project.root / "site/releases/0001/lists").iterdir())
    file.write_bytes(b"0" * 64 + file.read_bytes()[64:])
    project.run("build").refused(file.name, "the records give")
    file.unlink()
    project.run("build").refused(file.name, "is missing")


@needs_sha256sum
def test_stock_sha256sum_checks_the_release_from_the_root(many):
    command = f"sha256sum --strict -c {RELEASE_SUMS} site/releases/0001/lists/*"
    done = subprocess.run(command, shell=True, cwd=many.root, capture_output=True, text=True, check=True)
    assert done.stdout.count(".json: OK") == FEWEST + 3  # with the record, the schema and the controls
