"""How a kit version judges an output, in words, and what its prompts send besides their text."""

from msgspec import Struct

from generator.evidence import jsontext
from generator.evidence.records.kits import UNWRAP_STEPS, Extraction
from generator.evidence.records.values import Json
from generator.figures.figure import ACCEPTANCE
from generator.language import figure_text
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library.facts.kit import FieldRule, KitFacts
from generator.library.library import Version
from generator.pages.views.common import Fact, Link
from generator.pages.views.page import Page
from generator.pages.views.receipt.fields import openings_text
from generator.pages.views.statements import Member, tool_members
from generator.pages.views.version.files import file_link
from generator.project.prompts import Profile


class RuleRow(Struct):
    field: str
    passes: str
    patterns: list[Fact]  # that extract the field from a text, each after the words that bring it in


class ListedProfile(Struct):
    link: Link
    parameters: list[Fact]
    tools: list[Member]


class Rules(Struct):
    intro: str
    steps: list[str]  # of unwrapping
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
            RuleRow(found.name, _passes(found, t), _patterns(patterns.get(found.name, []), t)) for found in facts.fields
        ],
        remarks=[remark for remark in remarks if remark],
        profiles=[
            _profile(page, version, profile) for profile in facts.profiles if profile.parameters or profile.tools
        ],
    )


def _reading(facts: KitFacts) -> str:
    """The key of the sentence that says how a reply is read."""
    settings = facts.settings
    if facts.is_all_graded:
        return "rule.all_graded"
    if settings.output == "text" and not settings.extract:
        return "rule.whole_text"
    if settings.output == "json" and settings.unwrap:
        return "rule.wrapped_json"
    return f"rule.output.{settings.output}"


def _passes(field: FieldRule, t: Language) -> str:
    sentences = [t(f"rule.{field.rule}")]
    for option, value in field.options.items():
        key = "pass_at_most" if option == "pass" and field.options.get("better") == "lower" else option
        sentences.append(t(f"rule.option.{f'better_{value}' if option == 'better' else key}", value=_option(value, t)))
    if "range" in field.options and "pass" not in field.options:
        sentences.append(t("rule.option.no_pass"))
    return joined(" ", sentences)


def _option(value: Json, t: Language) -> str:
    if isinstance(value, dict):
        return t.in_turn(f"{verdict} → {_option(score, t)}" for verdict, score in value.items())
    if isinstance(value, list):
        return t("rule.bounds", low=_option(value[0], t), high=_option(value[1], t))
    return t.decimal(value) if isinstance(value, int | float) else str(value)


def _patterns(extractions: list[Extraction], t: Language) -> list[Fact]:
    patterns: list[Fact] = []
    for found in extractions:
        opening = "rule.extract_first" if found.match == "first" else "rule.extract"
        patterns.append(Fact(t(f"rule.else_{found.match}" if patterns else opening), found.pattern))
    return patterns


def _profile(page: Page, version: Version, profile: Profile) -> ListedProfile:
    link = file_link(page, version, f"kits/{version.subject}/{profile.files[0]}")
    parameters = [Fact(name, jsontext.dumps(value)) for name, value in profile.parameters.items()]
    return ListedProfile(link, parameters, tool_members(profile.tools))
