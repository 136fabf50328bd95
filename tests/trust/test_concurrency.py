"""Commands at the same time take turns."""

import ctypes
import os
import subprocess
import sys

import pytest

from generator.project import disk, site_folder
from tests.support.projects import command, environment, snapshot


def start(project, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command(*arguments, "--root", project.root), env=environment(), text=True, **pipes)


def finish(children):
    return [(*child.communicate(timeout=120), child.returncode) for child in children]


@pytest.mark.skipif(sys.platform == "win32", reason="needs flock")
def test_builds_and_releases_that_start_together(small):
    for name in "xy":
        small.write(f"site/guides/{name}.md", f"# Guide {name}\n")
    with disk.locked(small.root):
        children = [start(small, "release", f"site/guides/{name}.md", "--note", name, "--yes") for name in "xxy"]
        children += [start(small, "build") for _ in range(2)]
        for child in children:
            assert "Waiting" in child.stderr.readline()
    results = finish(children)
    assert sorted(code for _, _, code in results[:2]) == [0, 1], results
    assert [code for _, _, code in results[2:]] == [0, 0, 0], results
    assert "3 releases" in small.run("build").ok().out
    assert sorted(small.json(f"site/releases/000{n}/release.json")["note"] for n in (2, 3)) == ["x", "y"]


def test_two_clones_building_into_one_folder(small, full, tmp_path):
    results = finish([start(project, "build", "--out", tmp_path / "www/site") for project in (small, full)])
    assert [code for _, _, code in results] == [0, 0], results
    assert snapshot(tmp_path / "www/site") in (snapshot(small.site), snapshot(full.site))


def can_exchange(first, second):
    """Asked of the system and not of the generator, or a generator that stopped trying would skip its own test."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    return bool(rename) and rename(-100, bytes(first), -100, bytes(second), 2) == 0


def test_a_reader_never_finds_the_site_missing(small, tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / name).mkdir()
    if sys.platform != "linux" or not can_exchange(tmp_path / "a", tmp_path / "b"):
        pytest.skip("this file system cannot exchange two folders")
    steps, (rename, exchange) = [], (os.rename, site_folder._exchange)

    def then_look(change):
        def changed(*paths):
            done = change(*paths)
            steps.append((small.site / "index.html").is_file())
            return done

        return changed

    # A thread that polls would miss the microseconds between two renames, so this looks after each one.
    monkeypatch.setattr(os, "rename", then_look(rename))
    monkeypatch.setattr(site_folder, "_exchange", then_look(exchange))
    small.write("site/site.yaml", "title: Another title\n")
    small.run("build").ok()
    assert steps == [True]
    assert "Another title" in small.page("index.html")


@pytest.mark.skipif(sys.platform == "win32", reason="needs flock")
def test_a_build_into_a_folder_elsewhere_holds_that_place(small, tmp_path, monkeypatch):
    busy, swap = [], site_folder._swap

    def refuse_to_wait():
        raise TimeoutError

    def try_the_lock_and_swap(staging, target):
        with pytest.raises(TimeoutError), disk.locked(tmp_path / "www", refuse_to_wait):
            pass
        busy.append(target.name)
        swap(staging, target)

    monkeypatch.setattr(site_folder, "_swap", try_the_lock_and_swap)
    small.run("build", "--out", tmp_path / "www/site").ok()
    assert busy == ["site"]
