"""A configuration's headline figure, for the pages that show results of many runs."""

from collections.abc import Sequence

from msgspec import Struct

from generator.language import figure_text
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import addresses, run_text
from generator.library.library import Run
from generator.library.ranking import Entry, entries_of
from generator.pages.views.common import Link
from generator.pages.views.notices import run_tags
from generator.pages.views.page import Page
from generator.pages.views.ranking.bars import Track, track_of
from generator.pages.views.ranking.entries import among_namesakes, own_settings


class QuotedResult(Struct):
    link: Link
    text: str


class Score(Struct):
    name: Link  # links to the model's page, if a model is recorded
    detail: str  # tells this result from another of the same name
    href: str  # of the figure on its receipt
    track: Track
    value: str  # 96.7%, or 0.692
    count: str  # 29 of 30 accepted, for a figure that is a ratio
    notes: list[str]
    is_contender: bool = False
    before: QuotedResult | None = None  # the earlier result, if this one is a re-test


def score_view(page: Page, run: Run, configuration: str, detail: str = "", *, with_status: bool = True) -> Score:
    t, figure, model = page.t, run.headline(configuration), run.model_of(configuration)
    notes = run_text.evidence_notes(run, figure, t) + (run_tags(run, t, page.stated) if with_status else [])
    entry = next((entry for entry in entries_of(run) if entry.summary.id == configuration), None)
    is_ratio = figure.of is not None and figure.share is not None
    return Score(
        name=Link(run.name_of(configuration), page.link(addresses.model_page(model.id)) if model else ""),
        detail=detail,
        href=f"{page.to(run)}#{figure.anchor}",
        track=track_of(entry) if entry else Track(round(100 * float(figure.position or 0), 2)),
        value=t.percentage(figure) if is_ratio else t.figure(figure),
        count=figure_text.stated(figure, t) if is_ratio else "",
        notes=notes,
    )


def score_views(page: Page, entries: Sequence[Entry]) -> list[Score]:
    """The scores of results on one kit version, with details that tell a model's several results apart."""
    details = among_namesakes(entries, _distinguishing_details, page.t)
    return [score_view(page, one.run, one.summary.id, detail) for one, detail in zip(entries, details, strict=True)]


def take_shared_notes(scores: Sequence[Score], t: Language) -> str:
    """Take from several scores the notes that all of them have, and say those once."""
    if len(scores) < 2:
        return ""
    shared = [note for note in scores[0].notes if all(note in score.notes for score in scores)]
    for score in scores:
        score.notes = [note for note in score.notes if note not in shared]
    return t("home.shared", notes=t.in_turn(shared)) if shared else ""


def add_detail(score: Score, text: str) -> None:
    score.detail = joined(" · ", filter(None, [score.detail, text]))


def quoted_result(page: Page, run: Run, configuration: str) -> QuotedResult:
    """A result on one line, with its run and its date."""
    t, figure = page.t, run.headline(configuration)
    notes = run_text.evidence_notes(run, figure, t) + run_tags(run, t, page.stated)
    notes += [] if run.facts else [t("closed.not_recomputed")]
    name = run.name_of(configuration)
    words = [run.run_id, run_text.date_of(run, t), "" if name == run.model_name(configuration) else name]
    link = Link(joined(" · ", filter(None, words)), f"{page.to(run)}#{figure.anchor}")
    return QuotedResult(link, figure_text.with_notes(figure_text.stated(figure, t), notes, t))


def _distinguishing_details(entries: Sequence[Entry], t: Language) -> list[str]:
    """A text that tells each of one model's results from the others: the settings that differ, or else the run's ID."""
    if len({entry.run for entry in entries}) == 1:
        return [""] * len(entries)
    texts = own_settings(entries, t)
    if len(set(texts)) == len(texts):
        return texts
    return [joined(" · ", filter(None, [text, entry.run.run_id])) for text, entry in zip(texts, entries, strict=True)]
