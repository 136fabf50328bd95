"""What a sceptic has to read: the code that `verify` loads."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.projects import KIT, answer, configuration, environment, manifest, row
from tests.trust.helpers import members
from tests.trust.test_bundles import forged, packed

MOST_LINES = 5_500
# Outside the kernel: arguments and printing, reading the ZIP file, and worker processes.
AROUND_THE_KERNEL = (
    "generator.cli",
    "generator.commands.verify",
    "generator.project.bundles.download",
    "generator.project.workers",
    "generator.providers.output_files",
)
VERIFY = """
import json, sys
from generator.cli import main
assert main(["verify", sys.argv[1]]) == 0
print(json.dumps({name: module.__file__ for name, module in sys.modules.items() if name.startswith("generator")}))
"""


def loaded_by_verify(project):
    """The source of each module, by its name."""
    project.publish()
    command = [sys.executable, "-c", VERIFY, project.site / KIT / "receipts/run-1/bundle.zip"]
    said = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True).stdout
    assert "VERIFIED" in said
    return {name: Path(file).read_text() for name, file in json.loads(said.splitlines()[-1]).items()}


def outside_the_kernel(sources):
    """A package's `__init__.py` that imports nothing does not count."""
    known = ("generator.evidence", *AROUND_THE_KERNEL)
    return {name for name, text in sources.items() if not name.startswith(known) and "import " in text}


def test_verify_loads_the_kernel_and_little_else(project):
    project.score([row(1), row(2, output="{", finish_reason="length"), row(3, output=answer(3, name="Rex"))]).ok()
    sources = loaded_by_verify(project)
    assert outside_the_kernel(sources) == set()
    assert sum(text.count("\n") for text in sources.values()) <= MOST_LINES
    for name, text in sources.items():
        for writing in ("write_bytes", "write_text", ".write(", "mkdir", "os.replace", "unlink", "shutil", "tempfile"):
            assert writing not in text, name


@pytest.fixture
def with_file_control(project):
    body = {"choices": [{"finish_reason": "stop", "message": {"content": answer(1)}}]}
    project.write(f"{KIT}/examples/one.jsonl", [{"custom_id": "c1", "response": {"status_code": 200, "body": body}}])
    control = {"id": "gap", "file": "examples/one.jsonl", "fails": "missing_id", "why": "Two cases have no row."}
    project.write(f"{KIT}/controls.json", [control])
    project.score().ok()
    return project


def test_a_control_that_is_a_provider_s_file_adds_only_the_reader_of_such_files(with_file_control):
    beyond = outside_the_kernel(loaded_by_verify(with_file_control))
    assert "generator.providers.batches" in beyond
    assert {name.split(".")[1] for name in beyond} == {"providers"}


def test_verify_and_build_check_a_control_that_is_a_provider_s_file(with_file_control):
    project, example = with_file_control, f"{KIT}/examples/one.jsonl"
    project.publish()
    files = members((project.site / KIT / "receipts/run-1/bundle.zip").read_bytes())
    wrong = files[example].replace(b"Pet 1", b"Rex")
    bundle = project.write("forged.zip", packed(forged(files, {example: wrong}).items()))
    project.run("verify", bundle).refused("self-test: expected it to fail missing_id", "fails task")

    for path, data in forged(files, {example: wrong}).items():
        if path != "SHA256SUMS":
            project.write(path, data)
    project.run("build").refused("self-test: expected it to fail missing_id", "fails task")


def test_verify_gives_a_count_the_same_caveats_as_other_commands(project):
    rows = [row(1, output="{", finish_reason="length"), row(2, altered="A prefix was added.")]
    rows += [row(number, repetition=2, transport_status="error", output=None) for number in (1, 2)]
    stated = manifest(configurations=[configuration("a", never_run=7, invalidated=1)])
    scored = project.score(rows, stated).ok().out
    project.publish()
    verified = project.run("verify", project.site / KIT / "receipts/run-1/bundle.zip").ok().out
    [line] = [line for line in scored.splitlines() if line.startswith("  a: accepted 1 of 4 (25.0%), ")]
    assert line.count(",") == 6
    assert line.replace(" (25.0%)", "") in verified.splitlines()
