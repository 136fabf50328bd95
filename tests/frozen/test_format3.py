"""A project released in format 3, which every later generator must build with the same verdicts, figures and rankings.

Its outputs and grades are scripted: no model or person made them, and its judge was a scripted server. Its receipt in
parts was written under lowered size limits, to keep it small. Never edit or regenerate it, nor the files named after
it: a failure here means that the change would break somebody's published evidence.
"""

from collections import defaultdict
from typing import get_args

import msgspec
import pytest

from generator.evidence.jsontext import plain
from generator.evidence.kits.settings import OPTIONS_SINCE
from generator.evidence.records.attempts import Role
from generator.evidence.records.kits import AnswerKind, Control, KitSettings
from generator.evidence.records.receipts import Receipt, RecordedAttempt
from generator.evidence.records.releases import ReleaseRecord
from generator.evidence.records.verdicts import Cause
from generator.evidence.scoring.rules import RULES
from generator.evidence.scoring.scorer import assess_attempt
from generator.evidence.yamltext import read_yaml
from generator.figures.caveats import Caveats
from generator.figures.figure import LeadVerdict
from generator.project.kits import load_kit
from generator.project.layout import Project
from generator.project.settings import SiteSettings
from tests.frozen.recorded import attempts, documents, expected_of, figures_in_full, rankings, runs
from tests.support.html import read_page
from tests.trust.helpers import index

EXPECTED = expected_of("format3")


@pytest.fixture
def frozen(built):
    return built("format3")


def records(kind, pattern):
    if pattern.endswith(".yaml"):
        return documents(pattern, lambda data: read_yaml(kind, data, pattern))
    return [msgspec.convert(value, kind) for value in documents(pattern)]


def all_attempts(frozen):
    """Each attempt of the project, with its kit."""
    for subject, run in runs(frozen).items():
        kit = load_kit(Project(frozen.root), subject.rpartition("/")[0])
        yield from ((kit, row) for row in msgspec.convert(attempts(frozen, run), list[RecordedAttempt]))


def records_in(value):
    """Every record in a value, at any depth."""
    if isinstance(value, msgspec.Struct):
        yield value
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from records_in(member)


def test_the_figures_with_their_ranges_intervals_and_caveats_are_the_same(frozen):
    """A later generator may offer more."""
    found = figures_in_full(frozen)
    for subject, expected in EXPECTED["figures"].items():
        assert {name: found[subject].get(name) for name in expected} == expected, subject


def test_the_rankings_their_leads_and_the_overall_figure_are_the_same(frozen):
    assert rankings(frozen) == EXPECTED["rankings"]
    assert index(frozen)["overall"] == EXPECTED["overall"]


def test_its_guide_draws_its_embeds_and_writes_its_claims(frozen):
    page = read_page(frozen, "guides/reading/index.html")
    assert page.values("class", "figure") == ["embed embed-ranking"] * 2 + ["embed embed-case"] * 2
    claims = dict(item.split(": ", 1) for item in page.texts("li") if ": " in item)
    for name, words in {
        "Count": ("Scripted A", "50 of 52", "96.2%"),
        "Range": ("26 to 29 of 52",),
        "Lead": ("Scripted A leads Scripted B", "38.5"),
        "Wins": ("Scripted C", "2 of 52"),
        "Score": ("0.800", "scripted-judge", "Scripted person"),
        "Lower score": ("Scripted B", "7.50"),
        "Pass at k": ("0.667 to 1.000",),
        "Retested figure": ("0.667", "tested again since: 1.000"),
        "Run": ("Scripted A is clearly first", "38.5"),
        "Kit": ("Scripted A is clearly first", "6.50"),
        "Overall": ("Scripted A is first", "34.5"),
        "One model": ("Scripted B", "54.2%"),
    }.items():
        assert all(word in claims[name] for word in words), claims[name]
    for words in ("88.7%", "Returns take a week at the café.", '{"parcel": 7}'):
        assert words in page.text()


def test_the_frozen_projects_together_use_every_key_of_every_record():
    """A key that the code learns later needs a frozen project of its own."""
    files = {
        KitSettings: "format?/kits/*/v*/kit.yaml",
        list[Control]: "format?/kits/*/v*/controls.json",
        Receipt: "format?/kits/*/v*/receipts/*.json",
        ReleaseRecord: "format?/site/releases/*/release.json",
        SiteSettings: "format?/site/site.yaml",
    }
    used = defaultdict(set)
    for record in records_in([records(kind, pattern) for kind, pattern in files.items()]):
        stated = {key for key, value in msgspec.structs.asdict(record).items() if value not in (None, [], {})}
        used[type(record)] |= stated
    unused = {f"{kind.__name__}.{key}" for kind, keys in used.items() for key in {*kind.__struct_fields__} - keys}
    assert unused == {"KitSettings.publish", "RecordedAttempt.asked"}  # neither is ever released


def test_its_kits_have_every_rule_option_and_headline_of_format_3(frozen):
    kits = [kit for kit in records(KitSettings, "format3/kits/*/v*/kit.yaml") if kit.format == 3]
    fields = [field for kit in kits for field in kit.rules.values()]
    for rule in RULES.values():
        added = {option for option in rule.takes_options if max(rule.since, OPTIONS_SINCE.get(option, 1)) >= 3}
        used = {option for field in fields if field.rule == rule.rule for option in plain(field)}
        assert added <= used, rule.rule
    assert {field.better for field in fields} == {None, "higher", "lower"}
    assert {kit.headline for kit in kits} >= {"pass-any-2", "pass-all-2", "score-faithfulness", "score-slips"}
    assert "sampling" not in frozen.read("kits/sums/v1/kit.yaml")  # so its intervals rest on the default


def test_each_kind_of_answer_has_every_result_and_cause_and_grades_settle_some(frozen):
    found, settled = defaultdict(set), set()
    for kit, row in all_attempts(frozen):
        if (field := kit.settings.rules.get("answer")) and row.schema_pass:
            causes = [judgement.cause for judgement in assess_attempt(kit, row).judgements if judgement.cause]
            found[field.kind] |= {row.outcome, *causes}
            if row.grades:
                settled.add(row.outcome)
    assert found == {kind: {"accepted", "task", "ungraded", *get_args(Cause)} for kind in get_args(AnswerKind)}
    assert settled == {"accepted", "task"}


def test_its_attempts_have_every_role_and_a_person_overrules_a_judge_and_a_function(frozen):
    rows = [row for _, row in all_attempts(frozen)]
    assert {message.role for row in rows for message in row.transcript or ()} == set(get_args(Role))
    grades = [grade for row in rows for grade in (row.grades or {}).values()]
    assert {grade.replaces.by for grade in grades if grade.replaces} == {"judge", "function"}


def test_its_receipts_are_on_kits_of_every_format_and_one_is_in_parts():
    receipts = records(Receipt, "format3/kits/*/v*/receipts/*.json")
    releases = records(ReleaseRecord, "format3/site/releases/*/release.json")
    assert {record.format for record in (*receipts, *releases)} == {3}
    assert {kit.format for kit in records(KitSettings, "format3/kits/*/v*/kit.yaml")} == {1, 2, 3}
    assert any(len(receipt.parts) > 1 for receipt in receipts)


def test_a_retry_counts_as_the_first_attempt_only_after_a_failed_request(frozen):
    (summary,) = runs(frozen)["oldest/v1/newer"]["configurations"]
    assert (summary["retries"], summary["first_attempt_acceptance"]) == (2, {"count": 1, "of": 2})


def test_its_results_have_every_caveat_and_every_verdict_on_a_lead(frozen):
    figures = [figure for run in runs(frozen).values() for figure in run["figures"]]
    assert [key for key in Caveats.__struct_fields__ if not any(figure[key] for figure in figures)] == []
    rows = [row for ranking in EXPECTED["rankings"].values() for row in ranking]
    assert {row["lead"]["verdict"] for row in rows if row["lead"]} == {*get_args(LeadVerdict), None}
