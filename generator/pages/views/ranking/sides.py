"""Any two results under one answer key, side by side: one page for a kit version, and the data that its script shows.

The data has a value for each result and case, so that nothing is written for each pair but a short verdict.
"""

from collections import Counter
from itertools import islice, pairwise, permutations
from typing import NamedTuple
from urllib.parse import urlencode

from msgspec import Struct

from generator.evidence.names import slug
from generator.figures.caveats import Caveats
from generator.figures.comparisons import cases_won, compare
from generator.figures.figure import ACCEPTANCE, figure_of
from generator.figures.results import CaseValue
from generator.language import figure_text
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import addresses, run_text
from generator.library.histories import kit_rankings
from generator.library.library import Library, Run, Version
from generator.library.ranking import Entry, Ranking, entries_of
from generator.pages.views.cases.links import pages_folder
from generator.pages.views.common import MOST_ROWS, Fact, Link, PageView, crumbs, more_text
from generator.pages.views.notices import Notices, notices_above
from generator.pages.views.page import Page
from generator.pages.views.ranking.classes import ClassCell, class_cell
from generator.pages.views.ranking.entries import ResultView, comparability_remarks, measure_text, results_across_runs
from generator.pages.views.tables import score_value

_MOST_ANCHORED = 10  # of a run's results, whose leads over each other have anchors whether or not prose cites them
_MOST_TESTED = 10_000  # pairs. That is every pair of 100 results; of more, those that are nearest in the ranking
_MOST_LISTED = 800  # cases on the page itself, shared among the neighbours


class PairFigure(Struct):
    anchor: str
    text: str
    is_cited: bool  # if not, it is shown only to a reader who follows a link to it


class HeadToHead(Struct):
    """The section under a ranking that links to the page that compares two results."""

    href: str
    figures: list[PairFigure]


class _Verdict(NamedTuple):
    sentence: str  # who leads, and whether the lead is real
    remarks: str


class Side(Struct):
    key: str  # the result's name in the page's URL
    aliases: list[str]  # its ID in its run and its model's name, which a URL may use if no earlier result has them
    name: str  # unique among the sides
    result: ResultView
    scores: list[Fact]  # those other than the headline
    pages: str  # the folder of its run's pages of cases
    classes: list[ClassCell]
    values: list[tuple[float | None, str]]  # each distinct value of a case: its merit, and its text unless it is open
    value_of: list[int]  # by case
    verdict_of: list[int]  # against each of the sides that follow it, as far as those are tested


class SidesData(Struct):
    """The results of a kit version, from which assets/sides.js compares any two."""

    sides: list[Side]
    verdicts: list[_Verdict]  # in which #1 and #2 stand for the names
    measure: str
    class_measure: str
    ids: list[str]
    slugs: dict[str, str]  # the spelling in anchors of each ID that is spelled differently there
    per_page: int
    classes: list[str]
    class_labels: list[str]
    class_of: list[int]


class Won(Struct):
    result: ResultView
    scores: list[Fact]
    heading: str
    cases: list[tuple[Link, str]]  # the links to the winner's answer and to the loser's
    more: str


class Neighbours(Struct):
    verdict: _Verdict
    won: list[Won]


class SidesPage(PageView):
    crumbs: list[Link]
    notices: Notices
    data: str  # the link to the `SidesData`; empty if there are not two results
    neighbours: list[Neighbours]  # for a reader without JavaScript


class _Named(NamedTuple):
    entry: Entry
    name: str
    result: ResultView


_Results = tuple[Ranking, list[_Named]]


def named_results(page: Page, version: Version) -> _Results:
    """Return a kit version's ranking, and all its results with a name for each, those in the ranking first.

    Where two results would have the same name, the run's ID is added.
    """
    (ranking,) = kit_rankings([version])
    ranked = {entry.key for entry in ranking.entries}
    others = [entry for run in reversed(version.runs) for entry in entries_of(run) if entry.key not in ranked]
    entries = ranking.entries + others
    results = results_across_runs(page, entries)
    uses = Counter(result.name for result in results)
    return ranking, [
        _Named(entry, f"{result.name} ({entry.run.subject.run})" if uses[result.name] > 1 else result.name, result)
        for entry, result in zip(entries, results, strict=True)
    ]


def sides_page(page: Page, library: Library, version: Version, named: _Results, data: str) -> SidesPage:
    t, (ranking, results) = page.t, named
    pairs = list(pairwise(results[: len(ranking.entries)][:MOST_ROWS]))
    most = _MOST_LISTED // (2 * len(pairs) or 1)
    return SidesPage(
        title=t("sides.title") + f" · {version.full_title(t.code)}",
        description=t("sides.intro"),
        crumbs=crumbs(page, version),
        notices=notices_above(page, library, version, ranking.runs),
        data=data,
        neighbours=[
            Neighbours(
                _verdict(first.entry, second.entry, first.name, second.name, t),
                [_won(page, first, second, most), _won(page, second, first, most)],
            )
            for first, second in pairs
        ],
    )


def sides_data(page: Page, version: Version, named: _Results) -> SidesData | None:
    """The data of the page that compares results, or None if a kit version has fewer than two."""
    t, (_, results) = page.t, named
    if len(results) < 2 or not version.facts:
        return None
    best, reach = results[0].entry.result, _MOST_TESTED // len(results) or 1
    classes = {name: number for number, name in enumerate(version.facts.classes)}
    sides, verdicts = [], dict[_Verdict, int]()
    for place, (entry, name, result) in enumerate(results, 1):
        values = {value: number for number, value in enumerate(dict.fromkeys(entry.result.cases))}
        worded = [_verdict(entry, rival.entry, "#1", "#2", t) for rival in results[place : place + reach]]
        side = Side(
            key=_key(entry),
            aliases=[entry.summary.id, entry.run.model_name(entry.summary.id)],
            name=name,
            result=result,
            scores=_other_scores(entry, t),
            pages=pages_folder(page, entry.run),
            classes=[class_cell(page, entry, one) for one in islice(classes, MOST_ROWS)],
            values=[(value.merit, _value_text(entry, value, t)) for value in values],
            value_of=[values[value] for value in entry.result.cases],
            verdict_of=[verdicts.setdefault(verdict, len(verdicts)) for verdict in worded],
        )
        sides.append(side)
    ids = [*version.facts.case_ids, *(entry.summary.id for entry, _, _ in results)]
    return SidesData(
        sides=sides,
        verdicts=list(verdicts),
        measure=measure_text(best.figure, t),
        class_measure=measure_text(best.classes[best.class_names[0]], t),
        ids=version.facts.case_ids,
        slugs={name: spelled for name in ids if (spelled := slug(name)) != name},
        per_page=addresses.CASES_PER_PAGE,
        classes=list(classes),
        class_labels=list(map(version.prose_in(t.code).class_name, classes)),
        class_of=[classes[name] for name in best.class_names],
    )


def _verdict(first: Entry, second: Entry, name: str, rival: str, t: Language) -> _Verdict:
    comparison = compare(first.result, second.result)
    if (comparison.difference or 0) < 0:
        comparison, name, rival = compare(second.result, first.result), rival, name
    lead, cases = comparison.lead.points, comparison.cases
    clause = figure_text.lead_text(lead, name, rival, t)
    if cases and not first.result.is_sample:
        clause = t("sides.counts_only", name=name, rival=rival, n=comparison.wins, losses=comparison.losses)
    elif lead.value and not lead.verdict:
        why = "untestable" if first.figure.measure.pooling == "labels" else "few"
        clause = t(f"sides.{why}", lead=clause, n=cases)
    remarks = [t("sides.shared", n=cases)] if 0 < cases < len(first.result.cases) else []
    if (ends := t.interval_ends(lead)) and lead.verdict != "open":  # the interval takes no account of open answers
        remarks.append(t("sides.interval_in_points" if lead.unit == "points" else "sides.interval", **ends))
    remarks += comparability_remarks([first, second], t)
    sentence = t("conclusion.sentence", conclusion=clause)
    if first.other_scores:
        sentence = t("sides.in_measure", measure=figure_text.figure_label(first.figure.measure, t), sentence=sentence)
        remarks.append(t("sides.headline_only"))
    return _Verdict(sentence, joined(" ", remarks))


def _other_scores(entry: Entry, t: Language) -> list[Fact]:
    values = {figure_text.figure_label(one.measure, t): score_value(one, t) for one in entry.other_scores}
    return [Fact(label, figure_text.with_notes(one.text, [*one.notes], t)) for label, one in values.items()]


def _won(page: Page, winner: _Named, loser: _Named, most: int) -> Won:
    ours, theirs, facts = winner.entry.run, loser.entry.run, winner.entry.run.version.facts
    ids = [facts.case_ids[place] for place in cases_won(winner.entry.result, loser.entry.result) if facts]
    cases = [(Link(one, page.to_case(ours, one)), page.to_case(theirs, one)) for one in ids[:most]]
    heading = page.t("sides.won", name=winner.name, count=len(ids))
    return Won(winner.result, _other_scores(winner.entry, page.t), heading, cases, more_text(len(ids), most, page.t))


def _value_text(entry: Entry, value: CaseValue, t: Language) -> str:
    if value.known is None:
        return ""
    if entry.figure.name == ACCEPTANCE and value.known.of == 1:
        return t("ranking.key.right" if value.known.total else "ranking.key.wrong")
    return t.figure(figure_of(entry.summary.id, entry.figure.measure.of_one_case, value.known, Caveats()))


def to_sides(page: Page, first: Entry, second: Entry) -> str:
    href = page.link(addresses.sides_page(first.run.version.subject), first.run.languages)
    return f"{href}?{urlencode({'a': _key(first), 'b': _key(second)}, safe='/')}"


def _key(entry: Entry) -> str:
    return f"{entry.run.subject.run}/{entry.summary.id}"


def head_to_head(page: Page, ranking: Ranking) -> HeadToHead | None:
    if len(ranking.entries) < 2:
        return None
    figures = _pair_figures(page, ranking.run, ranking.entries) if ranking.run else []
    return HeadToHead(to_sides(page, *ranking.entries[:2]), figures)


def _pair_figures(page: Page, run: Run, entries: list[Entry]) -> list[PairFigure]:
    t, summaries, views = page.t, {entry.summary.id: entry.summary for entry in entries}, []
    for first, second in sorted({*permutations(list(summaries)[:_MOST_ANCHORED], 2), *run.cited_pairs}):
        for figure in run.between(summaries[first], summaries[second]).values():
            label = figure_text.figure_label(figure.measure, t, run.name_of(second))
            value = figure_text.with_notes(t.figure(figure), run_text.figure_notes(run, figure, t), t)
            text = t("sides.figure", name=run.name_of(first), label=t.inside_a_sentence(label), value=value)
            views.append(PairFigure(figure.anchor, text, (first, second) in run.cited_pairs))
    return views
