"""A run's page, and the further pages that take what it has no room for within 1 MB.

Sizes are estimated from counts, before anything is rendered. A figure's anchor is permanent, so the figures always
stay, and `release` refuses a run whose figures alone do not fit.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from generator.evidence import jsontext
from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.facts.cases import ListName
from generator.library.facts.run import RunFacts
from generator.library.library import Library, Run
from generator.library.ranking import Ranking, as_listed, rank_run
from generator.pages.views.cases.case_page import Explorer, explorer_view
from generator.pages.views.cases.matrix import Matrix, matrix_embed
from generator.pages.views.common import (
    Link,
    Pager,
    PageView,
    Prose,
    contents,
    crumbs,
    html_bytes,
    pager_to_cases,
    prose_view,
)
from generator.pages.views.notices import NewerVersion, Notices, first_notices, newer_version, status_tags
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import shown_entries
from generator.pages.views.ranking.section import (
    RankingSection,
    RankingTable,
    chart_links,
    leading_section,
    ranking_section,
)
from generator.pages.views.run.case_summary import Cases, cases_view
from generator.pages.views.run.cost import Cost, cost_view
from generator.pages.views.run.fields import Fields, fields_view
from generator.pages.views.run.provenance import ConfigurationCard, Provenance, provenance_view
from generator.pages.views.run.results import Cards, Results, results_view
from generator.pages.views.run.sharing import Citable, Sharing, sharing_view
from generator.pages.views.tables import headline_sentence
from generator.project.settings import Settings

_MOST_DESCRIBED = 5  # configurations

_PAGE_BYTES = 900_000  # leaves room for prose, notices and lists of cases

# About how many bytes of markup each thing takes, apart from the names in it.
_FIGURE = 25
_MODEL = 1500  # its rows in the ranking and in the tables
_CAVEAT = 60
_LABEL_PAIR = 200  # a cell of a confusion matrix that has cases, with its share of the empty ones
_DETAILS = 2200  # one model's bars, settings, badge, citation and dot in the chart of cost
_NAMES_IN_DETAILS = 15
_COMPARISONS = 150_000  # the grid of classes and the figures of pairs, whose numbers are bounded


class Layout(NamedTuple):
    has_matrix: bool  # with its filters, the gaps in the ranking, and the links to each model's wrong answers
    has_details: bool  # the comparisons, settings and citations; otherwise they are on pages of their own


class MatrixSection(Struct):
    intro: str
    cases_href: str
    explorer: Explorer
    matrix: Matrix
    order: str  # each column's index among the receipt's configurations, which the filters use
    pager: Pager | None


class ReceiptPage(PageView):
    kit_title: str  # with `tested`, it makes the title
    tested: str
    run_id: str
    crumbs: list[Link]
    lede: str
    notices: Notices
    case_notices: Notices
    newer: NewerVersion | None
    contents: list[Link]
    ranking: RankingSection | None
    charts: list[Link]
    results: Results
    matrix: MatrixSection
    cases: Cases
    fields: Fields
    cost: Cost
    limits: Prose
    provenance: Provenance
    sharing: Sharing
    layout: Layout
    configurations_page: Link | None  # where there is no room for each one's settings and citation


def receipt_page(page: Page, library: Library, run: Run, facts: RunFacts, settings: Settings) -> ReceiptPage:
    t, notices, as_recorded = page.t, run.standing.notices, run
    ranking, run = rank_run(run), as_listed(run)
    facts = run.facts or facts
    prose = run.version.prose_in(t.code)
    kit_title, tested = t("run.title.kit", kit=prose.readme.title), _tested(run, t)
    title, description = f"{kit_title} {tested}", _description(run, t)
    matrix = _matrix_section(page, run, facts, as_recorded)
    layout = _layout_of(run, facts, matrix.matrix)
    moved_to = "" if layout.has_details else page.to_rest(run, "comparisons")
    leading = leading_section(page, ranking, moved_to, with_gaps=layout.has_matrix)
    configurations_page = Link(t("rest.configurations"), page.to_rest(run, "configurations"))
    results = results_view(page, library, run, facts)
    if leading:
        _cite_in_ranking(leading.table, ranking, results.cards)
    sections = contents([name for name in addresses.RECEIPT_SECTIONS if name != "results"], t)
    return ReceiptPage(
        title=title,
        description=description,
        kit_title=kit_title,
        tested=tested,
        run_id=run.run_id,
        crumbs=crumbs(page, run.version),
        lede=prose.readme.summary,
        notices=first_notices(page, library, run, [notice for notice in notices if not notice.is_partial]),
        case_notices=first_notices(page, library, run, [notice for notice in notices if notice.is_partial]),
        newer=newer_version(page, library, run.version),
        contents=leading.contents(t) + sections if leading else sections,
        ranking=leading,
        charts=chart_links(page, ranking),
        results=results,
        matrix=matrix,
        cases=cases_view(page, run, facts, with_classes=not (leading and leading.has_class_anchors)),
        fields=fields_view(page, run, facts),
        cost=cost_view(run, facts, t),
        limits=prose_view(page, prose.limits),
        provenance=provenance_view(page, run, facts),
        sharing=sharing_view(page, run, settings, f"{title}. {description}"),
        layout=layout,
        configurations_page=None if layout.has_details else configurations_page,
    )


def _cite_in_ranking(table: RankingTable, ranking: Ranking, cards: Cards) -> None:
    """Move the HTML anchor of each model's main figure from its summary card to its row in the ranking, if any."""
    by_id, (ranked, apart) = {card.name.id: card for card in cards.cards}, shown_entries(ranking)
    for row, entry in zip(table.ranked + table.apart, ranked + apart, strict=True):
        card = by_id[entry.summary.id]
        row.anchor, card.is_in_ranking = card.headline.anchor, True


def _tested(run: Run, t: Language) -> str:
    if run.is_demo:
        return t("run.title.demo")
    by_lower_case: dict[str, str] = {}
    for counts in run.configurations:
        name = run.model_as_served(counts.id)
        by_lower_case.setdefault(name.lower(), name)
    models = list(by_lower_case.values())
    if len(models) == 1:
        return models[0]
    if len(models) == 2:
        return t("run.title.pair", first=models[0], second=models[1])
    return t("run.title.many" if run.models else "results.unnamed", n=len(models))


def _description(run: Run, t: Language) -> str:
    sentences = [headline_sentence(run, counts.id, t) for counts in run.configurations[:_MOST_DESCRIBED]]
    return ". ".join([*sentences, t(f"mode.{run.mode}.name")]) + "."


def _matrix_section(page: Page, run: Run, facts: RunFacts, as_recorded: Run) -> MatrixSection:
    places = {counts.id: place for place, counts in enumerate(as_recorded.configurations)}
    return MatrixSection(
        intro=page.t("matrix.counted" if run.grid.is_counted(run.repetitions) else "matrix.intro"),
        cases_href=page.link(addresses.cases_page(run.subject, 1), run.languages),
        explorer=explorer_view(page, run, has_source=ListName("source") in facts.lists.by_name),
        matrix=matrix_embed(page, run),
        order=" ".join(str(places[counts.id]) for counts in run.configurations),
        pager=pager_to_cases(page, run),
    )


def _layout_of(run: Run, facts: RunFacts, matrix: Matrix) -> Layout:
    names = html_bytes(["".join(counts.id + run.name_of(counts.id) for counts in run.configurations)])
    figures = sum(
        _FIGURE + len(anchor.encode()) + _CAVEAT * len(figure.caveats.counts)
        for anchor, figure in run.by_anchor.items()
    )
    figures += _LABEL_PAIR * sum(len(pairs) for by_field in facts.labels.values() for pairs in by_field.values())
    figures += _MODEL * len(run.configurations)
    with_matrix = figures + matrix.size + 5 * names  # three menus of filters, the matrix's heading, and the links
    parameters = html_bytes([jsontext.dumps(run.parameters)])
    details = _COMPARISONS + _DETAILS * len(run.configurations) + _NAMES_IN_DETAILS * names + parameters
    return Layout(with_matrix <= _PAGE_BYTES, with_matrix + details <= _PAGE_BYTES)


class RunHeader(Struct):
    crumbs: list[Link]
    mode: str
    tags: list[str]


class ConfigurationsPage(PageView):
    source: RunHeader
    cards: Sequence[ConfigurationCard]
    citables: Sequence[Citable]


class ComparisonsPage(PageView):
    source: RunHeader
    ranking: RankingSection


def configurations_page(
    page: Page, run: Run, cards: Sequence[ConfigurationCard], citables: Sequence[Citable]
) -> ConfigurationsPage:
    t = page.t
    return ConfigurationsPage(
        t("rest.configurations"), run_text.mode_caveat(run, t), _source(page, run), cards, citables
    )


def comparisons_page(page: Page, run: Run) -> ComparisonsPage:
    t, section = page.t, ranking_section(page, rank_run(run))
    return ComparisonsPage(t("rest.comparisons"), run_text.mode_caveat(run, t), _source(page, run), section)


def _source(page: Page, run: Run) -> RunHeader:
    return RunHeader(crumbs(page, run.version, run), page.t(f"mode.{run.mode}.name"), status_tags(run, page.t))
