"""The controls of a kit version's self-test."""

from msgspec import Struct

from generator.evidence.records.attempts import ToolCall
from generator.evidence.records.kits import Control
from generator.language.language import Language
from generator.library import addresses
from generator.library.facts.kit import KitFacts
from generator.library.library import Version
from generator.pages.views.common import Link
from generator.pages.views.page import Page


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
    intro = _intro(version, facts, page.t)
    return SelfTest(intro, [_listed(page, version, control) for control in facts.controls])


def _intro(version: Version, facts: KitFacts, t: Language) -> str:
    """In format 2, a case needs no example, and without one it is not always tested from end to end."""
    cases, controls = t("case.count", n=version.case_count), t("selftest.controls", n=len(facts.controls))
    is_whole = facts.settings.format == 1 or facts.cases_with_example == version.case_count
    if is_whole and not facts.is_all_graded:
        return t("selftest.intro", cases=cases, controls=controls)
    key = "selftest.all_graded" if facts.is_all_graded else "selftest.partly"
    text = t(key, cases=cases, examples=facts.cases_with_example)
    return text + " " + t("selftest.controls_run", controls=controls) if facts.controls else text


def _listed(page: Page, version: Version, control: Control) -> ListedControl:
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
