"""A project released in format 2, which every later generator must build with the same verdicts and figures.

Its outputs and grades are scripted: no model or person made them. Its receipt in parts and its release with lists
were written under lowered size limits, to keep them small. Never edit or regenerate it, nor the files named after it:
a failure here means that the change would break somebody's published evidence.
"""

import json
from typing import get_args, get_type_hints

import pytest
import yaml

from generator.evidence.kits.settings import OPTIONS_SINCE
from generator.evidence.modes import MODES
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.kits import UNWRAP_STEPS, Extraction, KitSettings
from generator.evidence.records.manifests import GraderKind
from generator.evidence.records.verdicts import OUTCOMES
from generator.evidence.scoring import assertions
from generator.evidence.scoring.rules import RULES
from generator.library.addresses import CHARTS
from generator.project.markdown import NoticeKind
from tests.frozen.recorded import HERE, attempts, documents, expected_of, figures, runs
from tests.support.html import read_page
from tests.trust.helpers import index

SOURCES = HERE / "format2"
EXPECTED = expected_of("format2")


@pytest.fixture
def frozen(built):
    return built("format2")


def test_the_figures_and_their_graders_are_the_same(frozen):
    """A later generator may offer more."""
    found = figures(frozen)
    for subject, expected in EXPECTED["figures"].items():
        assert {name: found[subject].get(name) for name in expected} == expected, subject


def test_its_guide_draws_every_embed_and_fills_in_its_citations(frozen):
    page = read_page(frozen, "guides/reading/index.html")
    drawn = {classes.removeprefix("embed embed-") for classes in page.values("class", "figure")}
    assert drawn == {*CHARTS, "table", "matrix", "confusion", "case"}
    for words in ("The score is 21.9%", "Scripted judge", "The parts are 1 of 16", "The lead is 83.3", "53 eggs"):
        assert words in page.text()


def test_its_kits_have_every_rule_option_step_and_assertion():
    """What the code learns later needs a frozen project of its own, and a place in this count."""
    kits = [kit for kit in documents("format2/kits/*/v*/kit.yaml", yaml.safe_load) if kit["format"] == 2]
    assert {key for kit in kits for key in kit} == set(KitSettings.__struct_fields__) - {"publish"}
    assert {kit.get("sampling", "authored") for kit in kits} == {"authored", "fixed", "random", "unstated"}
    for key, default in {"output": "json", "unfinished": "score"}.items():
        assert {kit.get(key, default) for kit in kits} == set(get_args(get_type_hints(KitSettings)[key]))
    assert {step for kit in kits for step in kit.get("unwrap", [])} == set(UNWRAP_STEPS)

    fields = [{"rule": entry} if isinstance(entry, str) else entry for kit in kits for entry in kit["fields"].values()]
    rules = [rule for rule in RULES.values() if rule.since <= 2]
    assert {field["rule"] for field in fields} == {rule.rule for rule in rules}
    options = {option for rule in rules for option in rule.takes_options if OPTIONS_SINCE.get(option, 1) <= 2}
    assert {option for field in fields for option in field} == {"rule", *options}

    extract = yaml.safe_load((SOURCES / "kits/letters/v1/kit.yaml").read_bytes())["extract"]
    first, _ = extract["answer"]
    assert {*first, *extract["indent"]} == set(Extraction.__struct_fields__)

    talks = map(json.loads, (SOURCES / "kits/talks/v1/fixture.jsonl").read_bytes().splitlines())
    types = {entry["type"] for case in talks for entry in case["expected"]["reply"]}
    assert types == {negation + name for name in assertions.TYPES for negation in ("", "not-")}


def test_its_receipts_have_every_mode_outcome_key_and_kind_of_grade(frozen):
    scored = [run for run in runs(frozen).values() if run["recomputed"]]
    rows = [row for run in scored for row in attempts(frozen, run)]
    assert {run["mode"] for run in scored} == set(MODES)
    assert {row["outcome"] for row in rows} == set(OUTCOMES)
    never_stored, of_format_3 = {"asked"}, {"context", "transcript"}
    assert set(Attempt.__struct_fields__) - {key for row in rows for key in row} == never_stored | of_format_3
    grades = [grade for row in rows for grade in row.get("grades", {}).values()]
    assert {type(grade["verdict"]) for grade in grades} == {bool, int, float, str, list}
    assert {c["verdicts"] for run in scored for c in run["configurations"]} == {"recomputed", "recorded", "mixed"}

    receipts = documents("format2/kits/*/v*/receipts/*.json")
    assert {receipt["format"] for receipt in receipts} == {2}
    assert any(len(receipt.get("parts", [])) > 1 for receipt in receipts)
    manifests = [receipt["manifest"] for receipt in receipts if receipt["manifest"]]
    kinds = {grader["kind"] for manifest in manifests for grader in manifest.get("graders", [])}
    assert kinds == {*get_args(GraderKind), None}


def test_a_borrowed_run_and_a_reviewed_one_say_where_they_came_from(frozen):
    assert "not recorded" in read_page(frozen, "kits/letters/v1/receipts/borrowed/index.html").text()
    sources = [c["source"] for c in runs(frozen)["letters/v1/borrowed"]["configurations"]]
    assert sources == [{"accepted": 2, "differing": 2}, {"accepted": 0, "differing": 0}]
    assert "essays/v1/graded" in runs(frozen)["essays/v1/graded-reviewed"]["rescored_from"]


def test_its_ledger_has_every_notice_and_every_optional_key(frozen):
    assert {notice["kind"] for notice in index(frozen)["notices"]} == set(get_args(NoticeKind))
    records = documents("format2/site/releases/*/release.json")
    assert {key for record in records for key in record if record[key]} >= {"allowed", "lists", "model_pages"}
