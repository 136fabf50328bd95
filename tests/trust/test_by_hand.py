"""The page's step that needs no generator is tied to the release ID."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from generator.evidence import limits
from tests.support.projects import KIT
from tests.trust.helpers import BUNDLE, RECEIPT, add_run, check_steps, members
from tests.trust.test_bundles import SUMS, forged, packed, relisted

pytestmark = pytest.mark.skipif(not all(map(shutil.which, ["sha256sum", "unzip"])), reason="needs sha256sum and unzip")


@pytest.mark.parametrize("shape", ["plain", "in parts", "in lists"])
def test_it_passes_the_bundle_and_fails_any_edit_or_deletion(project, tmp_path, monkeypatch, shape):
    if shape == "in parts":
        monkeypatch.setattr(limits, "SINGLE_RECEIPT_BYTES", 100)
    if shape == "in lists":
        monkeypatch.setattr("generator.project.releases.new_release.MOST_RECEIPTS_WITHOUT_LISTS", 1)
    project.write(f"{KIT}/prompts/plain.yaml", "user: '{{ text }}'\n")
    for run in ("run-1", "run-1.b", "run-10"):
        add_run(project, run)
    project.publish()
    files, step = members((project.site / BUNDLE).read_bytes()), check_steps(project)[-1]

    def passes(bundle):
        folder = Path(tempfile.mkdtemp(dir=tmp_path))  # so that no try fails on what an earlier one left
        (folder / "bundle.zip").write_bytes(packed(bundle.items()))
        done = subprocess.run(f"export TMPDIR=$PWD; {step}", shell=True, cwd=folder, capture_output=True)
        return done.returncode == 0

    assert passes(files)
    for path in files.keys() - {SUMS}:
        assert not passes(relisted(files | {path: files[path] + b"\n"})), path
        assert not passes(relisted({name: data for name, data in files.items() if name != path})), path
    if shape == "plain":
        assert not passes(forged(files, {RECEIPT: files[RECEIPT].replace(b"scripted-a", b"a-better-model")}))
