"""A preview verifies nothing again when a guide is saved, and everything when any other source is."""

import os

import pytest

from generator.commands.preview import Previewer
from generator.preview.server import LiveSite
from tests.support.projects import KIT, snapshot
from tests.trust.helpers import GUIDE, RECEIPT, add_run, copy_of, full_project, notice


class Watched:
    def __init__(self, project):
        self.project, self.steps = project, []
        self.site = LiveSite(project.root, Previewer(project.root, self.steps.append).files, lambda *built: None)
        self.site.current()

    def rebuilt(self):
        """The build, and whether a receipt was verified for it."""
        self.steps.clear()
        return self.site.current(), any(step.startswith("Verifying") for step in self.steps)

    def follows(self, *, verifying):
        build, verified = self.rebuilt()
        self.project.run("build", "--drafts").ok()
        fresh = snapshot(self.project.root / "site/preview")
        del fresh[".evidence-site"]
        assert build.file("no-such-page") is None
        assert build.files == fresh
        assert verified == verifying


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = full_project(tmp_path_factory.mktemp("watched") / "project")
    notice(project, "withdrawal", "pets/v1/run-2")
    project.release().ok()
    add_run(project, "run-3")
    project.write(f"{KIT}/README.md", "# Pets\n\nSee [](evidence:guides/choosing).\n")
    return project


@pytest.fixture
def watched(original, tmp_path):
    return Watched(copy_of(original, tmp_path / "project"))


def test_saving_guides_gives_the_site_of_a_fresh_build(watched):
    project = watched.project
    project.edit(GUIDE, "# Choosing", "# Picking")
    watched.follows(verifying=False)
    project.write("site/guides/new.md", "# New\n\n[](evidence:nothing/v1)\n")
    assert watched.rebuilt()[0].problems
    project.write("site/guides/new.md", "# New\n\n[](evidence:pets/v1/run-3#a.task-acceptance)\n")
    watched.follows(verifying=False)
    project.write("site/guides/new.de.md", "# Neu\n\nEin Satz.\n")
    watched.follows(verifying=True)


def test_a_saved_guide_is_shown_before_the_other_pages_are_rendered(watched):
    watched.project.edit(GUIDE, "# Choosing", "# Picking")
    build, _ = watched.rebuilt()
    assert b"Picking" in build.file("guides/choosing/index.html")
    assert "index.html" not in build.files
    assert b"Picking" in build.file("index.html")


def test_a_page_that_fails_after_a_saved_guide_shows_its_problem(watched):
    watched.project.write("templates/home.html", "{{ 1 / 0 if 'Picking' in view | string }}")
    assert watched.rebuilt()[0].file("index.html") is not None
    watched.project.edit(GUIDE, "# Choosing", "# Picking")
    build, _ = watched.rebuilt()
    assert build.file("index.html") is None
    assert [problem.file for problem in build.problems] == ["templates/home.html"]


def test_a_notice_follows_the_title_of_a_guide(watched):
    notice(watched.project, "dispute", "pets/v1#case-c1", "second", "See [](evidence:guides/choosing).")
    watched.follows(verifying=True)
    watched.project.edit(GUIDE, "# Choosing", "# Picking")
    watched.follows(verifying=True)


@pytest.mark.parametrize("path", ["site/site.yaml", "templates/assets/more.css", f"{KIT}/LIMITS.md"])
def test_any_other_save_verifies_again(watched, path):
    watched.project.write(path, "title: Another\n")
    watched.follows(verifying=True)


@pytest.mark.parametrize("path", [RECEIPT, f"{KIT}/receipts/run-3.json", f"{KIT}/fixture.jsonl"])
def test_an_edit_that_keeps_size_and_time_is_noticed(watched, path):
    project = watched.project
    before = (project.root / path).stat()
    project.edit(path, "Pet 1", "Pet 9")
    os.utime(project.root / path, ns=(before.st_atime_ns, before.st_mtime_ns))
    for title in ("# Picking", "# Electing"):
        project.write(GUIDE, f"{title}\n\nWords.\n")
        assert watched.rebuilt()[0].problems
