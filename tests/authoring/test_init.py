import json
import re
import shutil

import pytest
from jsonschema import Draft202012Validator

from generator.evidence.yamltext import parse_yaml
from generator.project.bundles import wheel
from generator.scaffold.starter import WORKFLOW
from tests.authoring.programs import commit_all, git
from tests.support.projects import REPOSITORY, Project, cli, snapshot
from tests.trust.helpers import members


@pytest.fixture
def source_read_once():
    """Overrides the shared fixture, so that these tests read the source afresh for each wheel."""


def test_a_new_project_is_released_and_built_as_it_is(started):
    started.publish()
    demo = started.readout("sample/v1/demo")["configurations"][0]
    assert (demo["task_acceptance"]["count"], demo["task_acceptance"]["of"]) == (4, 6)
    assert "table bookings" in started.page("kits/sample/v1/index.html")


def test_there_is_a_folder_for_guides(started):
    (started.root / "site/guides/first.md").write_text("# First\n\nWords.\n")
    assert "never published" not in started.publish().text
    assert "Words." in started.page("guides/first/index.html")


def test_it_says_what_to_type_next(tmp_path):
    out = cli("init", tmp_path / "two words").ok().out
    assert f"cd '{tmp_path}/two words'" in out
    assert "evidence-generator release" in out


def test_nothing_is_overwritten_or_mixed_into_an_edited_sample(started):
    for path in ("site/site.yaml", ".github/workflows/release.yml", "schemas/kit.schema.json"):
        started.write(path, "mine")
    shutil.rmtree(started.root / "kits/sample/v1/receipts")
    before = snapshot(started.root)
    assert "Kept as they were" in cli("init", started.root).ok().out
    assert snapshot(started.root) == before


def test_a_project_with_kits_gets_no_sample(project):
    cli("init", project.root).ok()
    assert [path.name for path in (project.root / "kits").iterdir()] == ["pets"]
    assert (project.root / ".github/workflows/release.yml").is_file()


@pytest.mark.parametrize("own", [{}, {".gitattributes": "* text=auto eol=crlf\n", ".gitignore": "*.log\n"}])
def test_a_clone_that_converts_line_ends_still_verifies(tmp_path, own):
    project = Project(tmp_path / "repository")
    for path, text in (own | {"README.md": "Ours.\n"}).items():
        project.write(path, text)
    git(project.root, "init", "-q")
    cli("init", project.root).ok()
    project.publish()
    commit_all(project.root)
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", "repository", "clone")
    clone = Project(tmp_path / "clone")
    clone.run("check").ok()
    assert not clone.site.exists()
    assert all(project.read(path) == text for path, text in own.items())


@pytest.mark.parametrize("obstacle", ["folder", "folder/site", "folder/.github"])
def test_a_file_in_the_way_is_refused_before_anything_is_written(tmp_path, obstacle):
    Project(tmp_path).write(obstacle, "mine")
    cli("init", tmp_path / "folder").refused("a folder is needed")
    assert snapshot(tmp_path) == {obstacle: b"mine"}


def test_below_the_top_of_a_repository_it_warns_about_the_workflow(tmp_path):
    git(tmp_path, "init", "-q")
    assert "top of a repository" in cli("init", tmp_path / "evidence").ok().err


def test_each_yaml_file_points_to_a_schema_that_it_fits(started):
    files = list(started.root.rglob("*.yaml"))
    assert len(files) == 3
    for file in files:
        pointer = re.match(r"# yaml-language-server: \$schema=(.+)", file.read_text())[1]
        schema = json.loads((file.parent / pointer).read_bytes())
        Draft202012Validator.check_schema(schema)
        Draft202012Validator(schema).validate(parse_yaml(file.read_text(), file.name))


def test_schemas_rewrites_them_and_this_repository_keeps_them_current(started):
    started.write("schemas/kit.schema.json", "{}")
    started.run("schemas").ok()
    assert snapshot(REPOSITORY / "schemas") == snapshot(started.root / "schemas"), "run `evidence-generator schemas`"


def test_the_wheel_holds_no_path_of_this_machine_and_is_the_same_each_time(started):
    carried = (started.root / wheel.CARRIED).read_bytes()
    files = members(carried)
    assert "generator/templates/strings/en.yaml" in files
    assert not [name for name, data in files.items() if bytes(REPOSITORY) in data or "__pycache__" in name]
    assert wheel.packed() == carried


def test_upgrading_replaces_the_wheel_and_the_pin_and_nothing_else(started):
    current, old = snapshot(started.root), f"{wheel.FOLDER}/evidence_generator-0.0.1-py3-none-any.whl"
    (started.root / wheel.CARRIED).rename(started.root / old)
    started.write(WORKFLOW, started.read(WORKFLOW).replace(wheel.CARRIED, old) + "# Ours.\n")
    cli("init", started.root).ok()
    assert wheel.carried_in(started.root) == [old]
    assert "init . --upgrade" in started.release().ok().err
    shutil.rmtree(started.root / "site/releases")
    cli("init", started.root, "--upgrade").ok()
    assert snapshot(started.root) == current | {WORKFLOW: current[WORKFLOW] + b"# Ours.\n"}
    assert "--upgrade" not in started.release().ok().err


def test_a_workflow_that_cannot_install_a_wheel_is_kept_and_named(started):
    started.write(WORKFLOW, 'env:\n  GENERATOR: ""\n')
    for options in ([], ["--upgrade"]):
        assert "Delete it and run `init` again" in cli("init", started.root, *options).ok().err
        assert started.read(WORKFLOW) == 'env:\n  GENERATOR: ""\n'
