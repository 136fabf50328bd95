"""Re-tests: the cases that improved or regressed between two runs of one model on one kit version."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from generator.figures.caveats import Caveats
from generator.figures.credit import Quotient
from generator.figures.figure import Measure, as_decimal
from generator.figures.retests import Move, Tally, mean_of
from generator.language import figure_text
from generator.language.language import Language
from generator.library import addresses
from generator.library.facts.cases import MOST_CASE_LINKS
from generator.library.histories import Step, histories_of, parameters_of, prompt_of
from generator.library.library import Run, Version
from generator.pages.views.common import Link, ListItem, LongList, PageView, crumbs, more_link
from generator.pages.views.overview.run_list import QuotedResult, ScoreChange, quoted_result, score_changes
from generator.pages.views.page import Page

MOST_CARDS = 40  # on one page
MOST_IN_BRIEF = 10  # on a page with other content; a kit with more also gets pages that list them all


class MovedCase(Struct):
    link: Link
    change: str


class Moves(Struct):
    total: str
    cases: list[MovedCase]
    all: Link | None  # to the whole list, if this is only its start


class RetestCard(Struct):
    title: str
    change: str  # in accepted answers or in the mean score, on what both runs have
    basis: str
    results: list[QuotedResult]  # the earlier and the later, each as its own receipt has it
    measure: str  # by which the cases moved; empty unless the kit has other scores
    changes: list[ScoreChange]
    improved: Moves
    regressed: Moves
    remarks: list[str]


class RetestPair(Struct):
    old: Link
    new: Link
    version: str
    cards: list[RetestCard]


class Retests(Struct):
    pairs: list[RetestPair]  # the newest first
    more: Link | None


class RetestsPage(PageView):
    crumbs: list[Link]
    retests: Retests


def kit_steps(versions: Iterable[Version]) -> list[Step]:
    return _newest_first(step for version in versions for history in histories_of(version) for step in history.steps)


def retests_page(page: Page, newest: Version, steps: Sequence[Step]) -> RetestsPage:
    links = crumbs(page, newest)[:1]
    return RetestsPage(links[0].text, page.t("retest.intro"), links, retests_view(page, steps, MOST_CARDS))


def retests_view(page: Page, steps: Sequence[Step], most: int) -> Retests:
    """The cards for the newest `most` re-tests of one kit, grouped by pair of runs."""
    pairs: dict[tuple[Run, Run], RetestPair] = {}
    for step in _newest_first(steps)[:most]:
        old, new = step.before.run, step.after.run
        pair = RetestPair(Link(old.run_id, page.to(old)), Link(new.run_id, page.to(new)), new.version.version, [])
        pairs.setdefault((old, new), pair).cards.append(_card(page, step))
    if len(steps) <= most:
        return Retests(list(pairs.values()), None)
    version = steps[0].after.run.version
    rest = page.link(addresses.rest_page(version.subject.kit, "retests"), version.languages)
    return Retests(list(pairs.values()), more_link(len(steps), most, rest, page.t))


def _newest_first(steps: Iterable[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: (step.after.run.order, step.before.run.order), reverse=True)


def long_moves(step: Step) -> dict[str, list[Move]]:
    """Return the lists of cases that improved or regressed between two runs and need their own page, by direction."""
    return {direction: moves for direction, moves in _by_direction(step).items() if len(moves) > MOST_CASE_LINKS}


def moves_url(step: Step, direction: str) -> str:
    return addresses.moves_page(step.after.run.subject, step.after.summary.id, direction)


def moves_page(page: Page, step: Step, direction: str, moves: Sequence[Move]) -> LongList:
    t, run = page.t, step.after.run
    title = f"{run.name_of(step.after.summary.id)} · " + t(f"retest.{direction}")
    results = (quoted_result(page, entry.run, entry.summary.id) for entry in (step.before, step.after))
    items = [ListItem(move.case_id, page.to_case(run, move.case_id), *_counts(step, move, t)) for move in moves]
    description = " → ".join(f"{result.link.text} – {result.text}" for result in results)
    return LongList(title, description, crumbs(page, run.version, run), items)


def _by_direction(step: Step) -> dict[str, list[Move]]:
    return {"improved": step.moves.improved, "regressed": step.moves.regressed}


def _card(page: Page, step: Step) -> RetestCard:
    t, score, (before, after) = page.t, step.moves.score, step.moves.totals
    if score:
        ends = [_mean((one.total, one.of), score, t) if one.of else t("figure.unavailable") for one in (before, after)]
        basis = t("retest.score_basis", measure=figure_text.figure_label(score, t))
    else:
        ends, basis = [t.count(int(total.total)) for total in (before, after)], t("retest.basis", n=after.of)
    improved, regressed = (_moves(page, step, direction, moves) for direction, moves in _by_direction(step).items())
    graders = dict.fromkeys(name for entry in (step.before, step.after) for name in entry.figure.caveats.graded_by)
    changes = score_changes(step.before, step.after, t)
    measure = figure_text.figure_label(score or step.after.figure.measure, t) if changes else ""
    return RetestCard(
        title=step.after.run.name_of(step.after.summary.id),
        change=" → ".join(ends),
        basis=figure_text.with_notes(basis, figure_text.caveat_notes(Caveats(graded_by=(*graders,)), t), t),
        results=[quoted_result(page, entry.run, entry.summary.id) for entry in (step.before, step.after)],
        measure=measure,
        changes=changes,
        improved=improved,
        regressed=regressed,
        remarks=list(_remarks(step, measure, t)),
    )


def _remarks(step: Step, measure: str, t: Language) -> Iterator[str]:
    old, new = step.before, step.after
    yield t("retest.unchanged_in" if measure else "retest.unchanged", measure=measure, n=step.moves.unchanged)
    if still_open := step.moves.open:
        first = ", ".join(still_open[:MOST_CASE_LINKS]) + "…" * (len(still_open) > MOST_CASE_LINKS)
        yield t("retest.open", n=len(still_open), cases=first)
    if step.moves.left_out:
        yield t("retest.left_out", n=step.moves.left_out)
    if not step.is_dated:
        yield t("retest.by_release")
    if parameters_of(old) != parameters_of(new):
        yield t("retest.other_settings")
    if prompt_of(old) != prompt_of(new):
        yield t("retest.other_prompt")
    if set(old.figure.caveats.graded_by) != set(new.figure.caveats.graded_by):
        yield t("retest.other_grader")


def _counts(step: Step, move: Move, t: Language) -> list[str]:
    score = step.moves.score
    return [_mean(tally, score, t) if score else "{}/{}".format(*tally) for tally in (move.before, move.after)]


def _mean(tally: Tally, score: Measure, t: Language) -> str:
    return t.numbers.score(as_decimal(mean_of(Quotient(*tally))), score.span)


def _moves(page: Page, step: Step, direction: str, moves: list[Move]) -> Moves:
    t, run = page.t, step.after.run
    cases = [
        MovedCase(Link(move.case_id, page.to_case(run, move.case_id)), " → ".join(_counts(step, move, t)))
        for move in moves[:MOST_CASE_LINKS]
    ]
    whole = Link(t("retest.all", n=len(moves)), page.link(moves_url(step, direction), run.languages))
    return Moves(t("case.count", n=len(moves)), cases, whole if len(moves) > len(cases) else None)
