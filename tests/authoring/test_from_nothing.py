"""The workflow's steps and the page's, run as they are written, in environments that have nothing installed."""

import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from generator.project.bundles import wheel
from generator.scaffold.starter import WORKFLOW
from tests.authoring import wheelhouse
from tests.authoring.programs import commit_all, git
from tests.support.projects import Project, Result, cli
from tests.trust.helpers import check_steps

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")


def shell(script, folder, python_folder, **variables):
    inherited = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    variables |= {"PATH": f"{python_folder}{os.pathsep}{os.defpath}", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=inherited | variables, capture_output=True, text=True
    )
    return Result(done.returncode, done.stdout, done.stderr)


@pytest.fixture(scope="module")
def offline_pip(tmp_path_factory):
    return wheelhouse.fill(tmp_path_factory.mktemp("pip") / "wheels")


@pytest.fixture(scope="module")
def deployed(tmp_path_factory, offline_pip):
    """A clone of a new project, built by its own workflow and served on this machine; and a bare Python."""
    folder = tmp_path_factory.mktemp("nothing")
    author, clone = Project(folder / "author"), Project(folder / "clone")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=clone.site)) as server:
        cli("init", author.root).ok()
        author.write("site/site.yaml", f"title: Ours\nbase_url: http://127.0.0.1:{server.server_port}/\n")
        author.release().ok()
        commit_all(author.root)
        git(folder, "clone", "-q", "author", "clone")
        subprocess.run([sys.executable, "-m", "venv", folder / "runner"], check=True)
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "bare"], check=True)
        workflow = yaml.safe_load(clone.read(WORKFLOW))
        for step in workflow["jobs"]["verify"]["steps"]:
            if "run" in step:
                shell(
                    step["run"], clone.root, folder / "runner/bin", BASE="HEAD", **workflow["env"], **offline_pip
                ).ok()
        threading.Thread(target=server.serve_forever).start()
        yield clone, folder / "bare/bin"
        server.shutdown()


def test_the_workflow_installs_the_generator_and_its_site_offers_that_one(deployed):
    project, _ = deployed
    assert (project.site / "generator" / wheel.NAME).read_bytes() == (project.root / wheel.CARRIED).read_bytes()


def test_a_reader_with_only_python_pastes_the_steps_and_gets_a_verdict(deployed, offline_pip, tmp_path):
    project, python = deployed
    shell("python3 -m generator", tmp_path, python).refused("No module named generator")
    download, verify, _ = check_steps(project, "sample/v1/receipts/demo")
    shell(download, tmp_path, python).ok()
    said = shell(verify, tmp_path, python, **offline_pip).ok().out
    assert "VERIFIED: sample/v1" in said
    assert "accepted 4 of 6" in said
    assert "those of the release that you named" in said
