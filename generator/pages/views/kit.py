"""A kit's page: a ranking of all its runs, those runs over time, and its versions."""

from msgspec import Struct

from generator.library.histories import has_unordered, kit_rankings
from generator.library.library import Library, count_runs
from generator.library.ranking import Ranking
from generator.pages.views.common import Link, PageView
from generator.pages.views.navigation import MOST_WITHOUT_SEARCH
from generator.pages.views.notices import Notices, notices_above, status_tags
from generator.pages.views.page import Page
from generator.pages.views.ranking.section import RankingSection, chart_links, ranking_section
from generator.pages.views.ranking.table import RankingTable, ranking_view
from generator.pages.views.retests import MOST_CARDS, MOST_IN_BRIEF, Retests, kit_steps, retests_view
from generator.pages.views.run_list import MOST_LISTED, ListedRun, run_list, to_later_runs
from generator.pages.views.version_list import ListedVersion, version_list
from generator.project.subjects import Subject

_MOST_OTHER_RANKINGS = 4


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
    other_rankings: list[OtherRanking]
    runs: list[ListedRun]
    more_runs: Link | None
    has_search: bool
    has_several_runs: bool
    has_unordered_runs: bool
    retests: Retests
    versions: list[ListedVersion]


def kit_page(page: Page, library: Library, kit: Subject, *, in_brief: bool = False) -> KitPage:
    """`in_brief` is for a page that would be too heavy: it leaves the scores of earlier runs to their own pages."""
    t, newest = page.t, library.newest(kit)
    prose = newest.in_language(t.code)
    versions = library.kits[kit]
    runs = sorted((run for version in versions for run in version.runs), key=lambda run: run.order)
    rankings = [ranking for ranking in reversed(kit_rankings(versions)) if ranking.entries]
    shown = rankings[: 1 if in_brief else 1 + _MOST_OTHER_RANKINGS]
    below = page.stating(notice for ranking in shown for notice in ranking.version.standing.open)
    return KitPage(
        title=newest.title(t.code),
        description=prose.readme.summary if prose else "",
        newest=Link(t("kit.open", version=newest.version), page.to(newest)),
        tags=status_tags(newest, t),
        ranking=_leading(page, library, shown[0], names_version=len(versions) > 1) if shown else None,
        other_rankings=[_other(page, library, ranking) for ranking in shown[1:]],
        runs=run_list(below, runs[::-1][:MOST_LISTED], with_scores=not in_brief),
        more_runs=to_later_runs(page, len(runs)),
        has_search=len(runs) > MOST_WITHOUT_SEARCH,
        has_several_runs=count_runs(runs) > 1,
        has_unordered_runs=any(has_unordered(ranking.entries) for ranking in rankings),
        retests=retests_view(below, kit_steps(versions), MOST_IN_BRIEF if in_brief else MOST_CARDS),
        versions=version_list(page, library, kit),
    )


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
