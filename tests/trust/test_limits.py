"""Input past a limit is refused by name, with 512 MiB of address space."""

import sys

import pytest

from generator.evidence import limits
from tests.support.projects import row, snapshot
from tests.trust.helpers import RECEIPT, SIX_ROWS, add_run

oversized = pytest.importorskip("tests.trust.oversized", reason="needs the resource module")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("name", oversized.INPUTS)
def test_past_a_limit(project, name):
    words, make = oversized.INPUTS[name]
    arguments = make(project)
    before = set(project.root.rglob("*"))
    oversized.under_the_cap(project, arguments).refused(words)
    assert set(project.root.rglob("*")) == before


def test_an_output_past_a_limit_costs_only_its_attempt(project):
    long, deep = '"' + "x" * limits.OUTPUT_BYTES + '"', "[" * 101 + "]" * 101
    add_run(project, "run-1", [row(1, output=long), row(1, "b", output=deep), *SIX_ROWS[2:]])
    assert [attempt["outcome"] for attempt in project.json(RECEIPT)["attempts"]] == ["parse"] * 2 + ["accepted"] * 4
    project.publish()
    assert snapshot(project.site)["kits/pets/v1/receipts/run-1/receipt.json"] == project.read(RECEIPT).encode()
