"""The package as a user gets it: installed away from the checkout, with no network."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from generator.project.bundles import wheel
from generator.scaffold.starter import WORKFLOW
from tests.authoring.programs import commit_all
from tests.support.projects import REPOSITORY, Result

OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir", "--disable-pip-version-check", "-q"]
COMMIT = "0123456789abcdef0123456789abcdef01234567"


def run(*command, folder, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=inherited | variables, capture_output=True, encoding="utf-8")
    return Result(done.returncode, done.stdout, done.stderr).ok()


def install(kind, folder):
    """Return the folder that it is installed in. The source is gone by then."""
    source, target = folder / "source", folder / "installed"
    for name in ("generator", "templates"):
        shutil.copytree(REPOSITORY / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore", ".gitattributes"):
        shutil.copy(REPOSITORY / name, source)
    if kind == "git":
        requirement = f"git+{source.as_uri()}@{commit_all(source)}"
    else:
        run(sys.executable, "-m", "pip", "wheel", *OFFLINE, source, folder=folder)
        (requirement,) = folder.glob("*.whl")
    run(
        sys.executable, "-m", "pip", "install", *OFFLINE, "--no-compile", "--target", target, requirement, folder=folder
    )
    shutil.rmtree(source)
    return target


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    return install("git", tmp_path_factory.mktemp("git"))


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    return install("wheel", tmp_path_factory.mktemp("wheel"))


def generator(target, folder, *arguments, **variables):
    return run(target / "bin/evidence-generator", *arguments, folder=folder, PYTHONPATH=str(target), **variables)


@pytest.mark.parametrize("installation", ["from_wheel", "from_git"])
def test_init_release_and_build_in_an_empty_folder(request, tmp_path, installation):
    target = request.getfixturevalue(installation)
    assert generator(target, tmp_path, "init", ".").err == ""
    generator(target, tmp_path, "release", "--all", "--note", "First", "--yes")
    imports = generator(target, tmp_path, "build", PYTHONVERBOSE="1").err
    assert "table bookings" in (tmp_path / "site/public/kits/sample/v1/index.html").read_text()
    assert str(target / "generator/pages/site/writer.py") in imports
    assert str(REPOSITORY / "generator") not in imports
    assert "4 of 6" in generator(target, tmp_path, "readout", "sample/v1/demo").out
    assert f'GENERATOR: "{wheel.CARRIED}"' in (tmp_path / WORKFLOW).read_text()
    assert (tmp_path / wheel.CARRIED).read_bytes() == wheel.packed(), "an installation and a checkout differ"


@pytest.mark.parametrize(
    ("url", "usable"),
    [
        ("https://git.example/team/generator.git", True),
        ("ssh://git@git.example/team/generator.git", True),
        ("https://name:secret@git.example/team/generator.git", False),
        ("https://${TOKEN}@git.example/team/generator.git", False),
        ("https://git.example/team/generator.git?token=secret", False),
        ("http://localhost:8000/generator.git", False),
        ("http://127.0.0.1/generator.git", False),
    ],
)
def test_the_workflow_is_pinned_to_where_the_generator_came_from(from_git, tmp_path, url, usable):
    target = shutil.copytree(from_git, tmp_path / "installed")
    (record,) = target.glob("*.dist-info/direct_url.json")
    origin = json.loads(record.read_text())
    record.write_text(json.dumps({"url": url, "vcs_info": origin["vcs_info"] | {"commit_id": COMMIT}}))
    generator(target, tmp_path, "init", "project")
    pin = f"git+{url}@{COMMIT}" if usable else wheel.CARRIED
    assert f'GENERATOR: "{pin}"' in (tmp_path / "project" / WORKFLOW).read_text()
