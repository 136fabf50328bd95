"""A kill or a full disk at any write loses nothing, and the next run needs no help."""

import os
import shutil
from itertools import count

import pytest

from generator.project import site_folder
from tests.support.projects import KIT, manifest, snapshot
from tests.trust.faults import count_writes, interrupted
from tests.trust.helpers import GUIDE, RECEIPT, SIX_ROWS, add_run, notice
from tests.trust.parts import CASES, ROWS, make_small

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
FAULTS = ["kill", "full"]


def each_failure(project, command, fault, reset, first=0, stride=1):
    """Yields after each step at which the command was stopped, until it runs to its end."""
    for step in count(first, stride):
        reset()
        result, reached = interrupted(command, project.root, fault, step)
        if not reached:
            result.ok()
            assert step > first + 1, "no write was intercepted"
            return
        if result:
            result.refused("No space left on device", str(project.root), "free disk space")
        yield step


def restorer(project, *folders):
    saved = {folder: snapshot(project.root / folder) for folder in folders}

    def restore():
        for folder, files in saved.items():
            shutil.rmtree(project.root / folder, ignore_errors=True)
            for path, data in files.items():
                project.write(f"{folder}/{path}", data)

    return restore


def hidden(project):
    return [path for path in project.root.rglob(".*") if path.name != site_folder.MARKER]


@pytest.fixture
def rebuilding(project):
    """A project whose next build changes its site; the site before and after; and how to go back."""
    project.run("build").ok()
    old, reset = snapshot(project.site), restorer(project, "site/public")
    add_run(project, "run-1")
    project.publish()
    return old, snapshot(project.site), reset


@pytest.mark.parametrize("fault", FAULTS)
def test_build(project, rebuilding, fault):
    """It is stopped at every step. The next build is tried on each new kind of remains, and at every 11th step."""
    (old, new, reset), recovered_from = rebuilding, []
    for step in each_failure(project, lambda: project.run("build"), fault, reset):
        site, left = snapshot(project.site), sorted(hidden(project))
        assert site in ((old, new) if fault == "kill" else (old,))
        remains = (site == new, [(path, (path / site_folder.MARKER).exists()) for path in left])
        if remains in recovered_from and step % 11:
            for path in left:
                shutil.rmtree(path)
            continue
        recovered_from.append(remains)
        project.run("build").ok()
        assert snapshot(project.site) == new
        assert not hidden(project)


@pytest.mark.parametrize("fault", [*FAULTS, "full for a moment"])
def test_build_where_folders_cannot_be_exchanged(project, rebuilding, fault, monkeypatch):
    monkeypatch.setattr(site_folder, "_exchange", lambda first, second: False)
    (old, new, reset), aside = rebuilding, project.root / "site/.public.old"
    fixture, moved_aside = project.read(f"{KIT}/fixture.jsonl"), 0
    reset()
    # Up to its last file and the two renames that follow, a build is the one that the test above stops.
    first = count_writes(lambda: project.run("build"), project.root) - 5
    for _ in each_failure(project, lambda: project.run("build"), fault, reset, first):
        if not project.site.exists():
            moved_aside += 1
            assert snapshot(aside) == old
            project.write(f"{KIT}/fixture.jsonl", "")
            project.run("build").refused("fixture.jsonl")  # even a build that fails brings the old site back
            project.write(f"{KIT}/fixture.jsonl", fixture)
        assert snapshot(project.site) in (old, new)
        project.run("build").ok()
        assert snapshot(project.site) == new
        assert not hidden(project)
    assert moved_aside == (fault in FAULTS)


@pytest.mark.parametrize("fault", FAULTS)
def test_release(small, fault):
    add_run(small, "run-2")
    small.write(GUIDE, "# Choosing\n\nAmended.\n")
    notice(small, "dispute", "pets/v1")
    before, reset = snapshot(small.root), restorer(small, "site/releases")
    for _ in each_failure(small, small.release, fault, reset):
        assert {path: data for path, data in snapshot(small.root).items() if "/.0002.new/" not in path} == before
        assert small.run("check", "--json").ok().json()["releases"] == 1
        small.release().ok()
        assert not hidden(small)
    assert small.run("check", "--json").ok().json()["releases"] == 2


@pytest.mark.parametrize("fault", FAULTS)
def test_assert(project, fault):
    inputs = project.write("attempts.jsonl", SIX_ROWS), project.write("manifest.json", manifest())
    reset, before = restorer(project, "kits"), snapshot(project.root)

    def score():
        mode = "recorded_run_verified"
        return project.run("assert", "pets", "--outputs", inputs[0], "--manifest", inputs[1], "--mode", mode)

    score().ok()
    after = snapshot(project.root)
    for _ in each_failure(project, score, fault, reset):
        assert {path: data for path, data in snapshot(project.root).items() if "/." not in path} in (before, after)
        project.run("check").ok()
        score().ok()
        assert snapshot(project.root) == after


@pytest.mark.usefixtures("workers")
@pytest.mark.parametrize("fault", FAULTS)
def test_build_of_a_receipt_in_parts(parted, fault):
    """At every 13th step, for there are many."""
    parted.run("build").ok()
    old, reset = snapshot(parted.site), restorer(parted, "site/public")
    parted.publish()
    new = snapshot(parted.site)
    for _ in each_failure(parted, lambda: parted.run("build"), fault, reset, stride=13):
        assert snapshot(parted.site) in ((old, new) if fault == "kill" else (old,))
    assert snapshot(parted.site) == new
    assert not hidden(parted)


@pytest.mark.usefixtures("workers")
@pytest.mark.parametrize("fault", FAULTS)
def test_assert_of_a_receipt_in_parts(project, fault, monkeypatch):
    make_small(monkeypatch)
    project.add_kit(cases=CASES)
    inputs = project.write("attempts.jsonl", ROWS), project.write("manifest.json", manifest())
    reset = restorer(project, "kits")

    def score():
        mode = "recorded_run_verified"
        return project.run("assert", "pets", "--outputs", inputs[0], "--manifest", inputs[1], "--mode", mode)

    score().ok()
    after = snapshot(project.root)
    for _ in each_failure(project, score, fault, reset, stride=2):
        if (project.root / RECEIPT).exists():
            assert snapshot(project.root) == after
        score().ok()
        assert snapshot(project.root) == after
