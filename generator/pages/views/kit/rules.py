"""How a kit version judges an output, what its prompts send besides their text, and the controls of its self-test."""

from msgspec import Struct

from generator.evidence import jsontext
from generator.evidence.records.attempts import ToolCall
from generator.evidence.records.kits import UNWRAP_STEPS, Control, Extraction
from generator.evidence.records.values import Json
from generator.figures.figure import ACCEPTANCE
from generator.language import figure_text
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import addresses
from generator.library.facts.kit import FieldRule, KitFacts
from generator.library.library import Version
from generator.pages.views.cases.statements import Member, tool_members
from generator.pages.views.common import Fact, Link
from generator.pages.views.kit.versions import file_link
from generator.pages.views.page import Page
from generator.pages.views.run.fields import openings_text
from generator.project.prompts import Profile


class RuleRow(Struct):
    field: str
    passes: str
    patterns: list[Fact]  # the patterns that extract the field from a text, each with its introduction


class ListedProfile(Struct):
    link: Link
    parameters: list[Fact]
    tools: list[Member]


class Rules(Struct):
    intro: str
    steps: list[str]  # how a reply is unwrapped
    rows: list[RuleRow]
    remarks: list[str]
    profiles: list[ListedProfile]  # those that have parameters or tools


def rules_view(page: Page, version: Version, facts: KitFacts) -> Rules:
    t, settings = page.t, facts.settings
    patterns = settings.extractions
    steps = [] if facts.is_all_graded else [step for step in UNWRAP_STEPS if step in settings.unwrap]
    headline = t("rule.headline", figure=figure_text.figure_label(facts.headline, t))
    remarks = [openings_text(facts, t), "" if facts.headline.name == ACCEPTANCE else headline]
    return Rules(
        intro=t(_reading(facts)) + " " + t(f"rule.unfinished.{settings.unfinished}"),
        steps=[t(f"rule.unwrap.{step}") for step in steps],
        rows=[
            RuleRow(found.name, _passes(found, t), _patterns(found, patterns.get(found.name, []), t))
            for found in facts.fields
        ],
        remarks=[remark for remark in remarks if remark],
        profiles=[
            _profile(page, version, profile) for profile in facts.profiles if profile.parameters or profile.tools
        ],
    )


def _reading(facts: KitFacts) -> str:
    """Return the ID of the translated sentence that says how a kit parses replies, like `rule.whole_text`."""
    settings = facts.settings
    if facts.is_all_graded:
        return "rule.all_graded"
    if all(field.traits.reads_reply for field in facts.fields if field.traits.is_recomputed):
        return "rule.final_answer"
    if settings.output == "text" and not settings.extract:
        return "rule.whole_text"
    if settings.output == "json" and settings.unwrap:
        return "rule.wrapped_json"
    return f"rule.output.{settings.output}"


def _passes(field: FieldRule, t: Language) -> str:
    sentences = [t(f"rule.{field.rule}")]
    for option, value in field.options.items():
        key = "pass_at_most" if option == "pass" and field.options.get("better") == "lower" else option
        key = f"{option}_{value}" if option in ("better", "kind") else key
        sentences.append(t(f"rule.option.{key}", value=_option(value, t)))
    if "range" in field.options and "pass" not in field.options:
        sentences.append(t("rule.option.no_pass"))
    return joined(" ", sentences)


def _option(value: Json, t: Language) -> str:
    if isinstance(value, dict):
        return t.in_turn(f"{verdict} → {_option(score, t)}" for verdict, score in value.items())
    if isinstance(value, list):
        return t("rule.bounds", low=_option(value[0], t), high=_option(value[1], t))
    return t.decimal(value) if isinstance(value, int | float) else str(value)


def _patterns(field: FieldRule, extractions: list[Extraction], t: Language) -> list[Fact]:
    if field.traits.reads_reply:
        return [Fact(t(f"rule.marked_{found.match}"), found.pattern) for found in extractions]
    patterns: list[Fact] = []
    for found in extractions:
        opening = "rule.extract_first" if found.match == "first" else "rule.extract"
        patterns.append(Fact(t(f"rule.else_{found.match}" if patterns else opening), found.pattern))
    return patterns


def _profile(page: Page, version: Version, profile: Profile) -> ListedProfile:
    link = file_link(page, version, f"kits/{version.subject}/{profile.files[0]}")
    parameters = [Fact(name, jsontext.dumps(value)) for name, value in profile.parameters.items()]
    return ListedProfile(link, parameters, tool_members(profile.tools))


class ListedControl(Struct):
    id: str
    finding: str
    why: str
    link: Link  # to its file, or to its case
    output: str | None  # None for a file
    calls: list[ToolCall]


class SelfTest(Struct):
    intro: str
    controls: list[ListedControl]


def self_test_view(page: Page, version: Version, facts: KitFacts) -> SelfTest:
    intro = _self_test_intro(version, facts, page.t)
    return SelfTest(intro, [_listed_control(page, version, control) for control in facts.controls])


def _self_test_intro(version: Version, facts: KitFacts, t: Language) -> str:
    """Return the sentences that say how many cases and controls a kit's self-test covers, and if it is only partial."""
    cases, controls = t("case.count", n=version.case_count), t("selftest.controls", n=len(facts.controls))
    is_whole = facts.settings.format == 1 or facts.cases_with_example == version.case_count
    if is_whole and not facts.is_all_graded:
        return t("selftest.intro", cases=cases, controls=controls)
    key = "selftest.all_graded" if facts.is_all_graded else "selftest.partly"
    text = t(key, cases=cases, examples=facts.cases_with_example)
    return text + " " + t("selftest.controls_run", controls=controls) if facts.controls else text


def _listed_control(page: Page, version: Version, control: Control) -> ListedControl:
    if control.file:
        file = "examples/" + control.file.removeprefix("examples/")
        link, output = Link(file, page.file(addresses.kit_file(f"kits/{version.subject}/{file}"))), None
    else:
        link = Link(page.t("case.named", id=control.case_id), page.to_case(version, control.case_id or ""))
        output = control.output
    why = version.prose_in(page.t.code).controls.get(control.id) or page.t.english(control.why)
    return ListedControl(control.id, _finding(control, page.t), why, link, output, control.tool_calls or [])


def _finding(control: Control, t: Language) -> str:
    if control.fails:
        section = "selftest" if control.fails.endswith("_id") else "outcome"
        text = t("selftest.fails", finding=t(f"{section}.{control.fails}"))
    else:
        text = t("selftest.passes")
    return text + f" · {control.field}" if control.field else text
