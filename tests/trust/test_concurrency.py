"""Commands at the same time take turns."""

import subprocess
import sys
import threading

import pytest

from generator.project import disk, output
from tests.support.projects import command, environment, snapshot
from tests.trust.helpers import copy_of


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


def test_a_reader_never_finds_the_site_missing(small, tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
    if not output._exchange(tmp_path / "a", tmp_path / "b"):
        pytest.skip("this file system cannot exchange two folders")
    project, seen, done = copy_of(small, tmp_path / "served"), set(), threading.Event()

    def watch():
        while not done.is_set():
            seen.add(project.site.is_dir())

    reader = threading.Thread(target=watch)
    reader.start()
    try:
        results = finish([start(project, "build")])
    finally:
        done.set()
        reader.join()
    assert (seen, results[0][2]) == ({True}, 0)
