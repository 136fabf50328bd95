"""A kit's page: a ranking of all its runs, those runs over time, and its versions."""

from msgspec import Struct

from generator.library.facts.cases import MOST_CASE_LINKS
from generator.library.histories import Step, has_unordered, kit_rankings
from generator.library.library import Library, Run, count_runs
from generator.library.ranking import Ranking
from generator.pages.views.common import MOST_ROWS, MOST_WITHOUT_SEARCH, Link, PageView, Prose, prose_view
from generator.pages.views.kit.retests import MOST_CARDS, MOST_IN_BRIEF, Retests, kit_steps, retests_view
from generator.pages.views.kit.versions import ListedVersion, listed_version
from generator.pages.views.notices import Notices, notices_above, status_tags
from generator.pages.views.overview.run_list import MOST_LISTED, MOST_SCORES, ListedRun, run_list, to_later_runs
from generator.pages.views.page import Page
from generator.pages.views.ranking.section import (
    RankingSection,
    RankingTable,
    chart_links,
    ranking_section,
    ranking_view,
)
from generator.project.subjects import Subject

_MOST_OTHER_RANKINGS = 4
_LISTED_BYTES = 750_000  # leaves room for the grid of classes
_LINE_BYTES = 350  # about what a run or a score takes, apart from its names; a ranked row takes twice that
_LINK_BYTES = 160  # to a case that moved in a re-test


class LeadingRanking(Struct):
    title: str
    notices: Notices
    section: RankingSection
    charts: list[Link]


class OtherRanking(Struct):
    version: Link
    notices: Notices
    table: RankingTable
    charts: list[Link]


class KitPage(PageView):
    newest: Link
    tags: list[str]
    ranking: LeadingRanking | None
    limits: Prose | None  # of the version that is ranked first, or else of the newest
    other_rankings: list[OtherRanking]
    runs: list[ListedRun]
    more_runs: Link | None
    has_search: bool
    has_several_runs: bool
    has_unordered_runs: bool
    retests: Retests
    versions: list[ListedVersion]


def kit_page(page: Page, library: Library, kit: Subject) -> KitPage:
    t, newest = page.t, library.newest(kit)
    prose = newest.in_language(t.code)
    versions = library.kits[kit]
    runs = sorted((run for version in versions for run in version.runs), key=lambda run: run.order)
    rankings = [ranking for ranking in reversed(kit_rankings(versions)) if ranking.entries]
    steps = kit_steps(versions)
    in_brief = _is_crowded(rankings[: 1 + _MOST_OTHER_RANKINGS], runs, steps)
    shown = rankings[: 1 if in_brief else 1 + _MOST_OTHER_RANKINGS]
    below = page.stating(notice for ranking in shown for notice in ranking.version.standing.open)
    limited = shown[0].version if shown else newest
    return KitPage(
        title=newest.title(t.code),
        description=prose.readme.summary if prose else "",
        newest=Link(t("kit.open", version=newest.version), page.to(newest)),
        tags=status_tags(newest, t),
        ranking=_leading(page, library, shown[0], names_version=len(versions) > 1) if shown else None,
        limits=prose_view(page, limited.prose_in(t.code).limits) if limited.facts else None,
        other_rankings=[_other(page, library, ranking) for ranking in shown[1:]],
        runs=run_list(below, runs[::-1][:MOST_LISTED], with_scores=not in_brief),
        more_runs=to_later_runs(page, len(runs)),
        has_search=len(runs) > MOST_WITHOUT_SEARCH,
        has_several_runs=count_runs(runs) > 1,
        has_unordered_runs=any(has_unordered(ranking.entries) for ranking in rankings),
        retests=retests_view(below, steps, MOST_IN_BRIEF if in_brief else MOST_CARDS),
        versions=[listed_version(page, version) for version in reversed(versions)],
    )


def _is_crowded(rankings: list[Ranking], runs: list[Run], steps: list[Step]) -> bool:
    """Whether a kit's page could pass 1 MB if it showed older versions' rankings and each run's scores."""
    rows = sum(min(len(entries), MOST_ROWS) for one in rankings for entries in (one.ranked, one.apart, one.earlier))
    scores = sum(min(len(run.configurations), MOST_SCORES) for run in runs[-MOST_ROWS:])
    moves = [moves for step in steps[:MOST_CARDS] for moves in (step.moves.improved, step.moves.regressed)]
    links = sum(min(len(listed), MOST_CASE_LINKS) for listed in moves)
    longest_id = max((len(counts.id.encode()) for run in runs for counts in run.configurations), default=0)
    lines = 2 * rows + scores + 2 * len(moves) + min(len(runs), MOST_LISTED)
    return lines * (_LINE_BYTES + 4 * longest_id) + links * _LINK_BYTES > _LISTED_BYTES


def _leading(page: Page, library: Library, ranking: Ranking, *, names_version: bool) -> LeadingRanking:
    title = page.t("ranking.of_version", version=ranking.version.version) if names_version else page.t("ranking.title")
    notices = notices_above(page, library, ranking.source, ranking.runs)
    section = ranking_section(page.stating(ranking.source.standing.open), ranking)
    return LeadingRanking(title, notices, section, chart_links(page, ranking))


def _other(page: Page, library: Library, ranking: Ranking) -> OtherRanking:
    version = Link(page.t("kit.version", version=ranking.version.version), page.to(ranking.version))
    notices = notices_above(page, library, ranking.source, ranking.runs)
    table = ranking_view(page.stating(ranking.source.standing.open), ranking, in_brief=True)
    return OtherRanking(version, notices, table, chart_links(page, ranking))
