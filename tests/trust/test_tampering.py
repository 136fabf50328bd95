"""No released file can be changed, deleted or joined by another without stopping the build."""

import re
import shutil
from random import Random

import pytest

from generator.evidence.names import sha256
from tests.support.projects import KIT, snapshot
from tests.trust.damage import changes
from tests.trust.helpers import GUIDE, RECEIPT, add_run, forge_release, notice

CHANGED = "has changed|does not match|does not list|expected a SHA-256|out of order|the records give|CRLF|not UTF-8"


def released_files(project):
    return {path: data for path, data in snapshot(project.root).items() if is_released(path)}


def is_released(path):
    working_copy = path.startswith("kits/") and re.search(r"/(README|LIMITS)[.a-z]*$", path)
    return path.startswith(("kits/", "site/releases/")) and not working_copy


def tamperings(files):
    """The file, its new bytes or None, and the cause that must be given."""
    random = Random(1)
    for path, data in sorted(files.items()):
        yield from ((path, changed, CHANGED) for changed in changes(data, random, rounds=4))
        yield path, None, "is missing"
        if path.startswith("site/releases/"):
            yield f"{path}.txt", data, "was added"
    yield "site/releases/0001/files/site/notices/late.md", b"Late.\n", "was added"
    yield "site/releases/notes.txt", b"Notes.\n", "does not continue the ledger"


def test_a_receipt_is_not_released_again_under_another_name(small):
    small.write(f"{KIT}/receipts/copy-1.json", small.read(f"{KIT}/receipts/run-1.json"))
    small.release().refused("copy-1.json", "must be")


def test_every_change_deletion_and_addition_stops_the_build(full):
    files, site, ways = released_files(full), snapshot(full.site), 0
    for path, data, cause in tamperings(files):
        (full.root / path).unlink() if data is None else full.write(path, data)
        said = full.run("build").refused(path).err
        assert re.search(cause, said), said
        assert snapshot(full.site) == site
        full.write(path, files[path]) if path in files else (full.root / path).unlink()
        ways += 1
    assert ways >= 500
    full.run("build").ok()
    assert snapshot(full.site) == site
    assert not list(full.root.glob("site/.*"))


def test_code_added_to_a_released_kit_is_refused_before_it_runs(small):
    ran = small.root / "ran"
    small.write(f"{KIT}/checks.py", f"open({str(ran)!r}, 'w').close()\n")
    small.run("build").refused(f"{KIT}/checks.py", "was added", "revise")
    assert not ran.exists()


@pytest.mark.parametrize(
    ("folder", "cause"),
    [(KIT, "is missing"), (f"{KIT}/receipts", "is missing"), ("site/releases/0001", "does not continue")],
)
def test_a_deleted_folder_stops_the_build(full, folder, cause):
    shutil.rmtree(full.root / folder)
    full.run("build").refused(cause)


@pytest.mark.parametrize(
    ("change", "cause"),
    [(lambda data: data.replace(b"\n", b"\r\n"), "only the line ends"), (b"\xef\xbb\xbf".__add__, "byte-order mark")],
)
def test_the_work_of_a_checkout_or_an_editor_is_named(small, change, cause):
    small.write(f"{KIT}/fixture.jsonl", change((small.root / KIT / "fixture.jsonl").read_bytes()))
    small.run("build").refused("fixture.jsonl", cause, "revise")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"task_pass": true', '"task_pass": false', "differs from scoring again"), ('"count": 6', '"count": 5', "totals")],
)
def test_an_edited_draft_receipt_stops_the_check_and_the_release(small, old, new, cause):
    site = snapshot(small.site)
    add_run(small, "run-2")
    small.edit(f"{KIT}/receipts/run-2.json", old, new)
    small.run("check").refused("run-2.json", cause)
    small.run("build").ok()
    small.release().refused("run-2.json", cause)
    assert snapshot(small.site) == site
    assert not (small.root / "site/releases/0002").exists()


def test_dotfiles_and_backups_are_ignored(small):
    site = snapshot(small.site)
    for path in (f"{KIT}/examples/.DS_Store", f"{KIT}/kit.yaml~", "site/releases/0001/.DS_Store", f"{GUIDE}.bak"):
        small.write(path, "Noise")
    assert "Drafts" not in small.run("build").ok().out
    assert snapshot(small.site) == site


class TestAppendedByHand:
    """Such a release has sound hashes, and `check --since` sees only growth."""

    def test_one_that_is_in_order_passes(self, full):
        forge_release(full)
        assert "3 releases" in full.run("build").ok().out

    @pytest.mark.parametrize("path", [RECEIPT, GUIDE, "site/notices/dispute.md", f"{KIT}/LIMITS.md"])
    def test_it_cannot_take_a_file_down_without_a_notice(self, full, path):
        forge_release(full, removed=[path])
        full.run("build").refused("0003/release.json", path, "no removal notice")

    def test_it_cannot_replace_a_frozen_file(self, full):
        full.edit(RECEIPT, "410", "41")
        forge_release(full, added={RECEIPT: sha256(full.read(RECEIPT).encode())})
        full.run("build").refused("0003/release.json", RECEIPT, "released again")

    def test_it_cannot_extend_a_frozen_kit(self, full):
        path = f"{KIT}/examples/late.jsonl"
        counts = full.json("site/releases/0001/release.json")["kits"]
        forge_release(full, added={path: sha256(full.write(path, "{}\n").read_bytes())}, kits=counts)
        full.run("build").refused("0003/release.json", path, "frozen")

    @pytest.mark.parametrize("subject", ["pets/v1/run-1", "pets/v1/never-run", "other/v1/run"])
    def test_it_cannot_restate_counts(self, full, subject):
        notice(full, "withdrawal", "pets/v1/run-1")
        full.release().ok()
        better = full.json("site/releases/0002/release.json")["receipts"]["pets/v1/run-2"]
        forge_release(full, receipts={subject: better})
        full.run("build").refused("0004/release.json", subject)

    def test_it_cannot_soften_a_notice(self, full):
        path, text = "site/notices/dispute.md", full.read("site/notices/dispute.md").replace("dispute", "correction")
        full.write(path, text)
        forge_release(full, added={path: sha256(text.encode())})
        full.run("build").refused(path, "keeps its kind")

    def test_a_later_format_is_named(self, full):
        forge_release(full, format=4)
        full.run("build").refused("0003/release.json", "later generator")
