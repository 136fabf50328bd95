"""A reader's offline check of a download."""

import io
import json
import re
import shutil
import stat
import subprocess
import warnings
import zipfile
from random import Random

import pytest

from generator.evidence.names import listing, sha256
from tests.support.projects import KIT, REPOSITORY, cli, process, snapshot
from tests.trust.damage import changes
from tests.trust.helpers import BUNDLE, RECEIPT, add_run, index, members

SUMS = "SHA256SUMS"
RECORD, RELEASE_SUMS = "site/releases/0001/release.json", "site/releases/0001/SHA256SUMS"
needs_sha256sum = pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")


@pytest.fixture
def files(full_original):
    return members((full_original.site / BUNDLE).read_bytes())


@pytest.fixture
def release_id(full_original):
    return index(full_original)["releases"][0]["id"]


@pytest.fixture
def verify(tmp_path):
    def run(content, *options):
        (tmp_path / "bundle.zip").write_bytes(content if isinstance(content, bytes) else packed(content.items()))
        return cli("verify", tmp_path / "bundle.zip", *options)

    return run


def packed(entries, method=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as zipped, warnings.catch_warnings(action="ignore"):
        for name, data in entries:
            zipped.writestr(name, data)
    return buffer.getvalue()


def relisted(files):
    return files | {SUMS: listing({name: sha256(data) for name, data in files.items() if name != SUMS})}


def forged(files, changed, *, in_record=True):
    """With every digest of the changed files brought up to date, as a careful forger would."""
    new = files | changed
    for path in [*changed, RECORD]:
        for holder in [RECORD, RELEASE_SUMS] if in_record else [RELEASE_SUMS]:
            new[holder] = new[holder].replace(sha256(files[path]).encode(), sha256(new[path]).encode())
    return relisted(new)


def tamperings(files, rounds):
    random = Random(2)
    for path, data in sorted(files.items()):
        yield from ((path, files | {path: changed}) for changed in changes(data, random, rounds))
        yield path, {name: held for name, held in files.items() if name != path}
        yield f"{path}.txt", files | {f"{path}.txt": data}


def test_a_bundle_verifies_and_says_what_that_proves(verify, files, release_id):
    said = verify(files, "--run-kit-code", "--release-id", release_id.upper()).ok().out
    for words in ("VERIFIED", "all 6 verdicts", "b: accepted 2 of 3", "came from a model", "withheld", "key is right"):
        assert words in said
    assert "who made the bundle" not in said
    assert "who made the bundle" in verify(files, "--run-kit-code").ok().out


def test_a_bundle_holds_the_kit_as_its_release_had_it(files):
    kit = "kit.yaml fixture.jsonl schema.json controls.json checks.py examples/short.jsonl prompts/plain.yaml"
    prose = "prompts/rules.md README.md README.fr.md LIMITS.md"
    assert set(files) == {SUMS, RECORD, RELEASE_SUMS, RECEIPT, *(f"{KIT}/{name}" for name in f"{kit} {prose}".split())}
    assert files[f"{KIT}/LIMITS.md"].startswith(b"A few")


def test_later_releases_leave_a_bundle_as_it_is(small):
    before = (small.site / BUNDLE).read_bytes()
    add_run(small, "run-2")
    small.write(f"{KIT}/README.md", "# Pets, amended\n")
    small.write(f"{KIT}/prompts/later.yaml", "user: '{{ text }}'\n")
    small.publish()
    assert (small.site / BUNDLE).read_bytes() == before
    for run in ("run-1", "run-2"):
        assert "VERIFIED" in cli("verify", small.site / KIT / "receipts" / run / "bundle.zip").ok().out


def test_every_change_deletion_and_addition_fails(verify, files):
    ways = 0
    for path, tampered in tamperings(files, 6):
        said = verify(tampered, "--run-kit-code").refused(path).text
        assert re.search("does not match|is missing|was added|has no|expected a SHA|out of order|CRLF|not UTF-8", said)
        ways += 1
    assert ways >= 500


def test_recomputing_the_bundles_own_listing_does_not_help(verify, files, release_id):
    del files[SUMS]
    ways = 0
    for path, tampered in tamperings(files, 7):
        if path == RELEASE_SUMS:  # its other lines are vouched for only by the release's ID
            result = verify(relisted(tampered), "--run-kit-code", "--release-id", release_id).refused()
        else:
            result = verify(relisted(tampered), "--run-kit-code").refused()
            assert path in result.err or "expected one receipt" in result.err
        assert "VERIFIED" not in result.text
        ways += 1
    assert ways >= 500


def test_a_damaged_archive_is_refused_or_still_holds_the_same_files(verify, full_original, files, release_id):
    refused = 0
    for data in changes((full_original.site / BUNDLE).read_bytes(), Random(3), rounds=30):
        if (result := verify(data, "--run-kit-code", "--release-id", release_id)).code:
            refused += bool(result.refused("error: "))
        else:
            assert members(data) == files
    assert refused > 120


@pytest.mark.parametrize(
    ("path", "old", "new", "cause"),
    [
        (RECEIPT, b'"task_pass": false', b'"task_pass": true', "differs from scoring again"),
        (RECEIPT, b'"count": 5', b'"count": 6', "recomputing gives"),
        (RECEIPT, b"Rex", b"Pet 3", "differs from scoring again"),
        (f"{KIT}/fixture.jsonl", b"Pet 3", b"Rex", "has changed since this receipt"),
        (RECORD, b'"count": 5', b'"count": 6', "counts that the release records"),
        (RECORD, b'"cases": 3', b'"cases": 30', "counts that the release records"),
        (RECORD, b'"number": 1', b'"number": 7', "record of release 0007"),
    ],
)
def test_scoring_again_catches_a_forgery_whose_hashes_agree(verify, files, path, old, new, cause):
    assert old in files[path]
    verify(forged(files, {path: files[path].replace(old, new)}), "--run-kit-code").refused(cause)


def test_only_the_release_id_catches_a_whole_forgery(verify, files, release_id):
    faster = {RECEIPT: files[RECEIPT].replace(b'"latency_ms": 410', b'"latency_ms": 41')}
    verify(forged(files, faster, in_record=False), "--run-kit-code").refused(RECEIPT, RECORD)
    verify(forged(files, faster), "--run-kit-code").ok()
    verify(forged(files, faster), "--run-kit-code", "--release-id", release_id).refused(release_id)


def test_kit_code_runs_only_when_asked_and_after_the_id_matched(verify, files, release_id, tmp_path):
    ran, path = tmp_path / "ran", f"{KIT}/checks.py"
    marking = forged(files, {path: files[path] + f"open({str(ran)!r}, 'w').close()\n".encode()})
    verify(marking).refused("Hashes match", "verdicts were not checked", "--run-kit-code")
    verify(marking, "--run-kit-code", "--release-id", release_id).refused("release ID")
    assert not ran.exists()
    verify(marking, "--run-kit-code").refused("hashes.script")
    assert ran.exists()


@pytest.mark.parametrize("name", ["../out.txt", "{tmp}/out.txt", "kits/../../out", "a\\b", "C:/x", ".git/x", "../up/"])
def test_an_unsafe_entry_is_refused_and_nothing_is_unpacked(verify, files, tmp_path, monkeypatch, name):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    verify(files | {name.format(tmp=tmp_path): b""}).refused("unsafe path")
    assert list(snapshot(tmp_path)) == ["bundle.zip"]


def test_links_twins_and_other_compressions_are_refused(verify, files):
    link = zipfile.ZipInfo(f"{KIT}/examples/link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    verify(packed([*files.items(), (link, b"../kit.yaml")])).refused("a link")
    for twin in (RECEIPT, RECEIPT.upper()):
        verify(packed([(twin, b"{}"), *files.items()])).refused("twice")
    verify(packed(files.items(), zipfile.ZIP_BZIP2)).refused("neither stored nor deflated")
    verify(packed([*files.items(), ("nul-x", b"")]).replace(b"nul-x", b"nul\0x")).refused("unsafe path")


def test_a_bundle_that_was_unpacked_and_packed_again_verifies(verify, files):
    assert "VERIFIED" in verify({"kits/": b"", "site/": b""} | dict(reversed(files.items())), "--run-kit-code").ok().out


def test_what_is_no_bundle_is_refused(verify, tmp_path):
    verify(json.dumps({"format": 1}).encode()).refused("not a sound ZIP")
    verify({"notes.txt": b"Notes"}).refused("not a bundle")
    cli("verify", tmp_path).refused("not an ordinary file")
    cli("verify", tmp_path / "bundel.zip").refused("no such file", "bundle.zip")


def sha256sum(listing_file, folder):
    return subprocess.run(["sha256sum", "--strict", "-c", listing_file], cwd=folder, capture_output=True, text=True)


@needs_sha256sum
def test_stock_sha256sum_checks_an_unpacked_bundle(full_original, files, release_id, tmp_path):
    shutil.unpack_archive(full_original.site / BUNDLE, tmp_path)
    done = sha256sum(SUMS, tmp_path)
    assert (done.returncode, done.stdout.count(": OK")) == (0, len(files) - 1)
    assert f"{release_id}  {RELEASE_SUMS}\n" in (tmp_path / SUMS).read_text()
    (tmp_path / RECEIPT).write_text("{}")
    assert f"{RECEIPT}: FAILED" in sha256sum(SUMS, tmp_path).stdout


@needs_sha256sum
@pytest.mark.parametrize("number", ["0001", "0002"])
def test_stock_sha256sum_checks_a_release_from_the_root(full, number):
    full.write(f"{KIT}/README.md", "# A pending edit\n")
    assert sha256sum(f"site/releases/{number}/{SUMS}", full.root).returncode == 0
    full.edit(RECEIPT, "410", "41")
    assert f"{RECEIPT}: FAILED" in sha256sum(f"site/releases/{number}/{SUMS}", full.root).stdout


def test_the_published_verifier_is_the_running_code_even_if_an_earlier_build_kept_a_wheel(full, tmp_path):
    checkout = tmp_path / "checkout"
    for folder in ("generator", "templates"):
        shutil.copytree(REPOSITORY / folder, checkout / folder)
    shutil.copy(REPOSITORY / "pyproject.toml", checkout)
    source = checkout / "generator/evidence/bundle.py"

    def published():
        env = {"TMPDIR": str(tmp_path), "PYTHONPATH": str(checkout)}
        process("build", "--root", full.root, env=env, cwd=checkout).ok()
        (wheel,) = full.site.glob("generator/*.whl")
        return members(wheel.read_bytes())["generator/evidence/bundle.py"]

    assert published() == source.read_bytes()
    source.write_bytes(source.read_bytes() + b"# An edit.\n")
    assert published() == source.read_bytes()
