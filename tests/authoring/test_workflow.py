import os
import re
import shutil
import subprocess

import pytest
import yaml

from generator.project.bundles import wheel
from generator.scaffold.starter import WORKFLOW
from tests.authoring.programs import commit_all
from tests.support.projects import REPOSITORY

OURS = (REPOSITORY / WORKFLOW).read_text()
JOBS = yaml.safe_load(OURS)["jobs"]
STEPS = [step for job in JOBS.values() for step in job["steps"]]
NOT_A_PULL_REQUEST = "github.event_name != 'pull_request'"


def test_this_repository_has_the_workflow_of_init_pinned_to_itself(started):
    assert re.sub('GENERATOR: ".*"', 'GENERATOR: "."', started.read(WORKFLOW)) == OURS


def test_it_passes_actionlint(started):
    if not shutil.which("actionlint") and "CI" not in os.environ:
        pytest.skip("needs actionlint on PATH")
    files = [started.root / WORKFLOW, REPOSITORY / WORKFLOW]
    done = subprocess.run(["actionlint", *files], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_only_a_tag_or_a_dispatch_publishes():
    events = yaml.load(OURS, yaml.BaseLoader)["on"]
    assert events == {"pull_request": "", "push": {"tags": ["**"]}, "workflow_dispatch": ""}
    for job in JOBS.values():
        if "write" in job["permissions"].values():
            assert job["if"] == NOT_A_PULL_REQUEST
            assert not any("run" in step for step in job["steps"])
    assert [step["if"] for step in STEPS if "check --since" in step.get("run", "")] == [
        NOT_A_PULL_REQUEST.replace("!=", "==")
    ]


def test_with_nothing_released_nothing_is_attested_and_the_other_steps_pass(started):
    (attest,) = [step for step in STEPS if step.get("uses", "").startswith("actions/attest@")]
    assert f"hashFiles('{attest['with']['subject-path']}') != ''" in attest["if"]
    started.run("check", "--since", commit_all(started.root)).ok()
    started.run("build").ok()
    assert (started.site / "index.html").is_file()


def test_actions_are_pinned_and_no_expression_reaches_a_shell():
    assert all(re.search("@[0-9a-f]{40}$", step["uses"]) for step in STEPS if "uses" in step)
    assert not any("${{" in step.get("run", "") for step in STEPS)


@pytest.mark.parametrize(
    ("pin", "installs"),
    [
        (f"git+https://git.example/team/generator.git@{'a' * 40}", True),
        (".", True),
        (wheel.CARRIED, True),
        ("evidence_generator.whl", False),
        ("", False),
        ("evidence-generator", False),
        ("git+https://git.example/team/generator.git@main", False),
    ],
)
def test_the_job_installs_only_what_is_pinned(pin, installs):
    script = next(step["run"] for step in STEPS if "pip install" in step.get("run", ""))
    harmless = 'python() { echo "would run: $*"; }\n'
    done = subprocess.run(
        ["bash", "-ec", harmless + script], env=os.environ | {"GENERATOR": pin}, capture_output=True, text=True
    )
    assert done.returncode == (0 if installs else 1)
    assert (f"would run: -m pip install {pin}" if installs else "::error::Set GENERATOR") in done.stdout
