"""The ledger under git: clones, rewritten history and branches."""

import shutil

import pytest

from tests.support.projects import KIT, Project, process, snapshot
from tests.trust.helpers import GUIDE, RECEIPT, add_run, commit, copy_of, git

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
KEEP_BYTES = "* -text\n"


@pytest.mark.parametrize(
    "env",
    [
        {
            "TZ": "Pacific/Kiritimati",
            "LC_ALL": "C",
            "PYTHONHASHSEED": "1",
            "PYTHONUTF8": "0",
            "PYTHONCOERCECLOCALE": "0",
        },
        {"TZ": "XXX11:30", "LC_ALL": "C.UTF-8", "LANGUAGE": "tr", "PYTHONHASHSEED": "2"},
    ],
)
def test_a_build_elsewhere_gives_the_same_bytes(full_original, tmp_path, env):
    other = copy_of(full_original, tmp_path / "un autre dossier" / "été")
    shutil.rmtree(other.site)
    process("build", cwd=other.root, env=env, umask=0o077).ok()
    assert snapshot(other.site) == snapshot(full_original.site)


def clone_with_crlf(project, folder):
    commit(project.root)
    git(project.root, "clone", "--config", "core.autocrlf=true", ".", folder)
    return Project(folder)


def test_a_clone_with_autocrlf_gives_the_same_bytes(full, tmp_path):
    full.write(".gitattributes", KEEP_BYTES)
    clone = clone_with_crlf(full, tmp_path / "clone")
    clone.run("check", "--since", "origin/main").ok()
    clone.run("build").ok()
    assert snapshot(clone.site) == snapshot(full.site)


def test_without_attributes_such_a_clone_is_told_why_it_fails(full, tmp_path):
    clone_with_crlf(full, tmp_path / "clone").run("build").refused("CRLF", ".gitattributes")


def test_since_accepts_growth(small):
    commit(small.root)
    add_run(small, "run-2")
    small.release().ok()
    assert (
        "No release was changed or deleted since main, which had 1 release"
        in small.run("check", "--since", "main").ok().out
    )


def test_since_catches_a_dropped_tail(full):
    commit(full.root)
    shutil.rmtree(full.root / "site/releases/0002")
    full.run("check").ok()
    full.run("check", "--since", "HEAD").refused("0002/SHA256SUMS", "shortened")
    assert "shortened" in full.run("check", "--since", "HEAD", "--json").refused().json()["problems"][0]["cause"]


def test_since_catches_a_rewrite_in_a_project_below_the_repositorys_root(small, tmp_path):
    commit(tmp_path)
    shutil.rmtree(small.root / "site/releases")
    small.edit(RECEIPT, "by case", "at random")
    small.publish()
    small.run("check", "--since", "HEAD").refused("0001/SHA256SUMS", "rewritten")


def test_since_refuses_what_git_cannot_read(small, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    small.run("check", "--since", "main").refused("git cannot read")
    commit(small.root)
    small.run("check", "--since", "no-such-branch").refused("no-such-branch", "fetched")
    small.run("check", "--since=--full-tree").refused("git cannot read")
    monkeypatch.setenv("PATH", str(tmp_path))
    small.run("check", "--since", "main").refused("git is not installed")


@pytest.fixture
def merging(small):
    """Both branches made a release 0002, and main is being merged into the other."""
    small.write(".gitattributes", KEEP_BYTES)
    commit(small.root)
    git(small.root, "branch", "topic")
    add_run(small, "on-main")
    small.release().ok()
    commit(small.root)
    git(small.root, "switch", "topic")
    add_run(small, "on-topic")
    small.write(GUIDE, "# Choosing\n\nAmended on the branch.\n")
    small.release().ok()
    commit(small.root)
    small.run("check", "--since", "main").refused("rewritten", "two branches")
    assert git(small.root, "merge", "main", check=False).returncode
    return small


def test_two_branches_are_told_what_to_do_and_it_works(merging):
    for arguments in (["build"], ["check"], ["release", "--all", "--note", "Again.", "--yes"]):
        merging.run(*arguments).refused("site/releases/0002", "two branches", "release again")
    git(merging.root, "rm", "-rf", "site/releases/0002")
    git(merging.root, "checkout", "main", "--", "site/releases/0002")
    commit(merging.root)
    merging.publish()
    merging.run("check", "--since", "main").ok()
    assert set(merging.json("site/releases/0003/release.json")["added"]) == {GUIDE, f"{KIT}/receipts/on-topic.json"}
    assert "Amended on the branch" in merging.page("guides/choosing/index.html")


@pytest.mark.parametrize(("record", "sums"), [("theirs", "theirs"), ("ours", "theirs"), ("theirs", "ours")])
def test_a_conflict_settled_file_by_file_is_caught(merging, record, sums):
    git(merging.root, "checkout", f"--{record}", "site/releases/0002/release.json")
    git(merging.root, "checkout", f"--{sums}", "site/releases/0002/SHA256SUMS")
    merging.run("build").refused("site/releases/0002", "two branches")


def test_renumbering_by_hand_is_caught(merging):
    git(merging.root, "checkout", "--ours", "site/releases/0002")
    (merging.root / "site/releases/0002").rename(merging.root / "site/releases/0003")
    git(merging.root, "checkout", "main", "--", "site/releases/0002")
    merging.run("build").refused("site/releases/0003", "two branches")
