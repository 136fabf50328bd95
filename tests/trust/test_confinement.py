"""Nothing is read from outside a kit, fetched, or written outside the site."""

import os
import shutil
import socket

import pytest

from generator.project.site_folder import MARKER
from tests.support.projects import KIT, SCHEMA, case, configuration, manifest, row, snapshot
from tests.trust.helpers import GUIDE, RECEIPT, svg


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    return tmp_path / "outside"


@pytest.mark.parametrize(
    "path",
    [
        *("kits", KIT, f"{KIT}/fixture.jsonl", f"{KIT}/prompts/rules.md", f"{KIT}/examples", RECEIPT, GUIDE),
        *("site", "site/site.yaml", "site/notices", "site/releases/0001", "site/releases/0002/SHA256SUMS"),
    ],
)
def test_a_link_is_refused_even_to_the_same_bytes(full, outside, path):
    (full.root / path).symlink_to(shutil.move(full.root / path, outside))
    for command in ("check", "build"):
        full.run(command).refused(path, "symbolic links")


def test_a_link_in_the_theme_and_a_pipe_in_a_kit_are_refused(small, outside):
    (small.root / "templates").symlink_to(outside)
    small.run("build").refused("templates", "symbolic links")
    os.mkfifo(small.root / KIT / "checks.py")
    small.run("build").refused("checks.py", "not an ordinary file")


@pytest.mark.parametrize("way", ["../fixture.jsonl", "../../../../../outside/file.jsonl", "{outside}/file.jsonl"])
def test_includes_and_control_files_stay_in_their_folders(project, outside, way):
    (outside / "file.jsonl").write_text("{}\n")
    way = way.format(outside=outside)
    profile = project.write(f"{KIT}/prompts/p.yaml", f"system:\n  - include: {way}\nuser: '{{{{ text }}}}'\n")
    project.run("check").refused("p.yaml", "relative path")
    profile.unlink()
    project.write(f"{KIT}/controls.json", [{"id": "x", "file": way, "fails": "missing_id", "why": "Outside."}])
    project.run("check").refused("controls.json", "relative path")


def test_an_image_cannot_come_from_outside(project, outside):
    (outside / "chart.svg").write_text(svg("Outside"))
    for way in ("../../../outside/chart.svg", outside / "chart.svg", f"../../{KIT}/fixture.jsonl"):
        project.write(GUIDE, f"# Choosing\n\n![Chart]({way})\n")
        project.release().refused(GUIDE, "image")


@pytest.mark.parametrize("keyword", ["$ref", "$dynamicRef", "$schema"])
def test_a_schema_fetches_nothing(project, outside, keyword):
    (outside / "any.json").write_text("{}")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/any.json"
        for target in (url, (outside / "any.json").as_uri(), "../../../../outside/any.json"):
            project.write(f"{KIT}/schema.json", SCHEMA | {keyword: target})
            project.run("check").refused("schema.json")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_ids_never_become_paths(project, tmp_path):
    climbing = "x/../../../../../../../escape"
    project.add_kit(cases=[case(1, id=climbing)])
    rows = [row(1, climbing, case_id=climbing)]
    project.score(rows, manifest(run_id=climbing, configurations=[configuration(climbing)])).ok()
    project.publish()
    name = climbing.replace("/", "-")
    assert (project.site / KIT / "receipts" / name / "badges" / f"{name}.svg").is_file()
    assert not list(tmp_path.rglob("escape*"))
    for run_id in ("..", "../up"):
        project.score(rows, manifest(run_id=run_id, configurations=[configuration(climbing)])).refused("run ID")


class TestOut:
    def test_a_new_an_empty_and_its_own_folder_are_written(self, small, outside):
        for folder in (outside, outside, outside / "new" / "deep"):
            small.run("build", "--out", folder).ok()
            assert snapshot(folder) == snapshot(small.site)

    @pytest.mark.parametrize(
        "file", ["www", "www/notes.txt", "www/.hidden", ".www.old/notes.txt", ".www.new/notes.txt"]
    )
    def test_what_no_build_made_is_left_alone(self, small, outside, file):
        (outside / file).parent.mkdir(exist_ok=True)
        (outside / file).write_text("Mine")
        small.run("build", "--out", outside / "www").refused("no build made it")
        assert snapshot(outside) == {file: b"Mine"}

    @pytest.mark.parametrize("folder", [".", "..", "site", "kits/new", "site/guides/new", "site/releases/0002"])
    def test_sources_are_never_replaced(self, small, folder):
        if (small.root / folder).exists():
            small.write(f"{folder}/{MARKER}", "")
        before = snapshot(small.root)
        small.run("build", "--out", small.root / folder).refused("sources")
        assert snapshot(small.root) == before

    def test_a_checkout_in_the_sites_folder_is_left_alone(self, small):
        head = small.write("site/public/.git/HEAD", "ref: refs/heads/pages\n")
        small.run("build").refused("git checkout")
        assert head.exists()

    def test_a_link_in_the_old_site_is_not_followed(self, small, outside):
        (outside / "notes.txt").write_text("Mine")
        (small.site / "link").symlink_to(outside)
        small.run("build").ok()
        assert snapshot(outside) == {"notes.txt": b"Mine"}

    def test_a_loop_of_links_is_refused(self, small, outside):
        (outside / "loop").symlink_to("loop")
        small.run("build", "--out", outside / "loop").refused("loop")

    def test_drafts_never_go_where_the_site_is_deployed_from(self, small, outside):
        small.site.symlink_to(shutil.move(small.site, outside))
        for folder in (small.site, small.site / "preview", outside / "public"):
            small.run("build", "--drafts", "--out", folder).refused("drafts may not", code=2)
