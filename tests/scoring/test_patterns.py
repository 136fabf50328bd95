"""A kit's patterns: one that takes too long stops the command, and JavaScript's spellings are understood."""

import json
import signal

import pytest

from generator.evidence import limits
from tests.scoring.helpers import RECEIPT, attempts, not_scored, outcomes
from tests.support.projects import KIT, RECORDED, case, manifest, process, row

SLOW = r"(?s)(.*)\s*Final answer: (\d+)"
RAMBLING = "I am still thinking. " * 5_000
EMPTY = {"id": "empty", "case_id": "c1", "output": "", "fails": "parse", "why": "It is empty."}


def extracting(project, pattern, cases=1):
    settings = f"format: 2\noutput: text\nextract:\n  v: '{pattern}'\nfields:\n  v: equals\n"
    keys = [case(number, expected={"v": "So."}) for number in range(1, cases + 1)]
    return project.add_kit(cases=keys, schema={"type": "object"}, settings=settings, controls=[EMPTY])


def asserting(project, pattern):
    key = case(1, expected={"v": [{"type": "regex", "value": pattern}]})
    settings = "format: 2\noutput: text\nfields:\n  v: assertions\n"
    return project.add_kit(cases=[key], schema={"type": "object"}, settings=settings, controls=[EMPTY])


def test_a_slow_pattern_in_extract_is_named_and_gives_no_verdict(project):
    extracting(project, SLOW)
    words = ("kit.yaml, extract.v", "Final answer", "takes more than 2 seconds", "no verdict")
    not_scored(project, *words, rows=[row(1, output=RAMBLING)])


def test_a_slow_regex_assertion_is_named_and_gives_no_verdict(project):
    asserting(project, "(?=.*never)x")
    not_scored(project, "fixture.jsonl", "(?=.*never)x", "no verdict", rows=[row(1, output=RAMBLING * 2)])


def test_a_quick_assertion_with_look_around_judges_long_replies(project):
    asserting(project, "^(?=.*done)")
    assert outcomes(project, RAMBLING + "done", RAMBLING) == ["accepted", "task"]


def test_workers_stop_at_the_first_slow_reply(project):
    extracting(project, SLOW, cases=1000)
    rows = [row(n, output=RAMBLING if n % 8 == 0 else "So. Final answer: 1") for n in range(1, 1001)]
    files = "--outputs", project.write("attempts.jsonl", rows), "--manifest", project.write("m.json", manifest("a"))
    said = process("assert", "pets", *files, "--mode", RECORDED, "--root", project.root, env={"EVIDENCE_WORKERS": "2"})
    assert said.refused("takes more than 2 seconds").text.count("error:") == 1
    assert not (project.root / RECEIPT).exists()


@pytest.fixture
def sluggish(project):
    """A draft with a reply on which the pattern takes about a tenth of a second."""
    extracting(project, SLOW).score([row(1, output=RAMBLING[:3000])]).ok()
    return project


def test_build_and_verify_stop_too(sluggish, monkeypatch):
    sluggish.publish()
    monkeypatch.setattr(limits, "RECHECKED_PATTERN_SECONDS", 0.005)
    sluggish.run("verify", sluggish.site / KIT / "receipts/run-1/bundle.zip").refused("Final answer", "no verdict")
    sluggish.run("build").refused("Final answer", "no verdict")


def test_a_receipt_from_before_the_limit_keeps_its_verdicts(sluggish, monkeypatch):
    sluggish.edit(RECEIPT, '"format": 3', '"format": 2')
    monkeypatch.setattr(limits, "RECHECKED_PATTERN_SECONDS", 0.005)
    sluggish.publish()
    assert attempts(sluggish)[0]["outcome"] == "parse"


def test_the_timer_is_off_once_a_pattern_has_run(project):
    assert outcomes(extracting(project, r"(\S+)"), "So.") == ["accepted"]
    assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        (r"^[\w-.]+$", ["a-b.c", "-"], ["a,b", "a/b"]),
        (r"^[+-\d]+$", ["+1-2"], [",", "."]),
        (r"^[\s-\d]$", ["-", "1"], ["!"]),
        (r"^[\w-.\-a-c]{2}\\w-$", ["-.\\w-"], ["-.\\w"]),
        (r"^[^\d-a-z]$", ["b"], ["a", "-", "z", "1"]),
        (r"^{\d{1,2}}$", ["{12}"], ["12", "{123}"]),
    ],
)
def test_patterns_have_the_meaning_that_javascript_gives_them(project, pattern, matching, others):
    schema = {"properties": {"v": {"pattern": pattern}}}
    project.add_kit(
        cases=[case(1, expected={"v": matching})], schema=schema, settings="format: 2\nfields: {v: one_of}\n"
    )
    replies = [json.dumps({"v": text}) for text in matching + others]
    assert outcomes(project, *replies) == ["accepted"] * len(matching) + ["schema"] * len(others)
    (project.root / RECEIPT).unlink()
    assert outcomes(asserting(project, pattern), *matching, *others) == ["accepted"] * len(matching) + ["task"] * len(
        others
    )


def test_only_a_schema_s_patterns_are_respelled(project):
    literal = {"pattern": r"[\w-.]"}
    keyed = {"patternProperties": {r"^[\w-.]+$": {"const": literal}}, "additionalProperties": False}
    project.add_kit(
        cases=[case(1, expected={"enum": {"a-b": literal}})],
        schema={"properties": {"enum": keyed}},
        settings="format: 2\nfields: {enum: equals}\n",
    )
    replies = [json.dumps({"enum": {key: literal}}) for key in ("a-b", "a,b")]
    assert outcomes(project, *replies) == ["accepted", "schema"]
