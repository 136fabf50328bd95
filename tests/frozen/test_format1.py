"""A project released in format 1, which every later generator must build with the same verdicts.

Its outputs are scripted: no model made them. Never edit or regenerate it, nor the files named after it:
a failure here means that the change would break somebody's published evidence.
"""

import json

import pytest

from generator.evidence.modes import MODES
from tests.frozen.recorded import HERE, expected_of, runs
from tests.support.html import read_page
from tests.support.projects import snapshot
from tests.trust.helpers import index

EXPECTED = expected_of("format1")


@pytest.fixture
def frozen(built):
    return built("format1")


def test_every_file_and_anchor_that_the_first_generator_published_is_there(frozen):
    """The list is of a build by 0.1.0, less its style sheet and script, whose names change with their content."""
    published = json.loads((HERE / "published-anchors.json").read_bytes())
    assert published.keys() - snapshot(frozen.site).keys() == set()
    lost = {url: set(ids) - set(read_page(frozen, url).values("id")) for url, ids in published.items() if ids}
    assert {url: ids for url, ids in lost.items() if ids} == {}


def test_it_has_every_mode_notice_and_outcome(frozen):
    assert {run["mode"] for run in runs(frozen).values()} == set(MODES)
    assert {notice["kind"] for notice in index(frozen)["notices"]} == {"correction", "dispute", "withdrawal", "removal"}
    outcomes = {text.partition(":")[0] for run in EXPECTED["verdicts"].values() for text in run.values()}
    assert outcomes == {"accepted", "task", "schema", "parse", "unfinished", "transport", "incomplete"}
