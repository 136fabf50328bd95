"""The overall figure as a table, for the home page and for guides."""

from msgspec import Struct

from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import addresses, run_text
from generator.library.overall import Mean, Overall
from generator.pages.views.common import MOST_ROWS, Link, more_link
from generator.pages.views.page import Page
from generator.pages.views.ranking.bars import Track, percent


class OverallRow(Struct):
    place: str
    model: Link
    track: Track
    value: str
    notes: str


class OverallTable(Struct):
    claim: str
    rows: list[OverallRow]
    remarks: str
    rest: Link | None


def overall_view(page: Page, overall: Overall, most: int = MOST_ROWS) -> OverallTable:
    t, rows = page.t, [overall_row(page, row) for row in overall.rows[:most]]
    claim = t("conclusion.sentence", conclusion=run_text.overall_claim(overall, t))
    rest = more_link(len(overall.rows), most, page.link(addresses.MODELS), t)
    return OverallTable(claim, rows, overall_remarks(overall, t), rest)


def overall_row(page: Page, row: Mean) -> OverallRow:
    t = page.t
    return OverallRow(
        place=t.count(row.place),
        model=Link(row.model.name, page.link(addresses.model_page(row.model.id))),
        track=Track(percent(row.low), percent(row.high) if row.high > row.low else 0),
        value=t.percentage(row.figure),
        notes=t.in_turn(run_text.overall_notes(row, t)),
    )


def overall_remarks(overall: Overall, t: Language) -> str:
    """What the figure averages, and whom it leaves out."""
    remarks = [t("overall.averages", kits=t.listed(version.title(t.code) for version in overall.versions))]
    if any(len(on_kit) > 1 for row in overall.rows for on_kit in row.entries):
        remarks.append(t("overall.several_settings"))
    if overall.left_out:
        remarks.append(t("overall.left_out", n=overall.left_out))
    return joined(" ", remarks)
