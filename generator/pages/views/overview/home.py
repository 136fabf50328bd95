"""The home page. It leads with how each model did on each kit."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from generator.language import figure_text
from generator.language.language import Language
from generator.language.untranslated import joined
from generator.library import addresses, run_text
from generator.library.library import Library, Run, count_runs, stages_of
from generator.library.prose.texts import Guide
from generator.library.ranking import Overall, Ranking
from generator.pages.views.common import (
    MOST_WITHOUT_SEARCH,
    Link,
    ListItem,
    LongList,
    PageView,
    ReleaseLink,
    dotted,
    draft_tags,
    foreign_language,
    more_link,
    release_link,
)
from generator.pages.views.notices import status_tags
from generator.pages.views.overview.model_table import OverallTable, overall_view
from generator.pages.views.overview.run_list import (
    MOST_LISTED,
    ListedRun,
    Score,
    newest_first,
    run_list,
    score_views,
    take_shared_notes,
)
from generator.pages.views.page import Page
from generator.pages.views.ranking.entries import KeyItem, claim_text, comparability_remarks, key_to, measure_text
from generator.project.layout import DEFAULT_LANGUAGE
from generator.project.settings import Settings
from generator.project.subjects import Subject

_MOST_BOARDS = 12
_MOST_ON_A_BOARD = 6
_MOST_ON_THE_ONLY_BOARD = 12
_MOST_RUNS = 6


class KitCard(Struct):
    link: Link
    summary: str
    language: str  # of the summary, if it is not the page's
    newest: Link
    cases: str
    runs: str
    tags: list[str]


class Board(Struct):
    """The latest results on one kit."""

    kit: KitCard
    claim: str
    measure: str
    ranked: list[Score]
    apart: list[Score]
    shared: str  # the caveats that all the scores share
    key: list[KeyItem]
    remarks: list[str]
    onward: Link


class ListedGuide(Struct):
    link: Link
    language: str
    summary: str
    tags: list[str]


class HomePage(PageView):
    overall: OverallTable | None
    boards: list[Board]
    by_model: Link | None  # the link to the table of models, if there are several kits
    latest: list[ListedRun]
    all_runs: Link | None
    kits: list[KitCard]
    more_kits: Link | None
    guides: list[ListedGuide]
    more_guides: Link | None
    has_search: bool
    release: ReleaseLink | None  # the newest


def home_page(
    page: Page, library: Library, settings: Settings, latest: Mapping[Subject, Ranking], overall: Overall | None
) -> HomePage:
    t, releases = page.t, library.publication.ledger.releases
    rankings = sorted(latest.values(), key=lambda ranking: max(run.order for run in ranking.runs), reverse=True)
    shown, most = rankings[:_MOST_BOARDS], _MOST_ON_A_BOARD if len(rankings) > 1 else _MOST_ON_THE_ONLY_BOARD
    guides = listed_guides(library)
    runs, has_models = count_runs(library.runs.values()), any(run.identities for run in library.runs.values())
    return HomePage(
        title=settings.title,
        description=settings.description if settings.description and t.code == DEFAULT_LANGUAGE else t("home.lede"),
        overall=overall_view(page, overall, _MOST_ON_THE_ONLY_BOARD) if overall else None,
        boards=[_board(page, library, ranking, most) for ranking in shown],
        by_model=Link(t("home.by_model"), page.link(addresses.MODELS)) if has_models and len(rankings) > 1 else None,
        latest=run_list(page, _latest_runs(library, shown), with_kit=True, with_scores=not shown),
        all_runs=Link(t("home.all_runs", n=runs), page.link(addresses.RUNS)) if len(library.runs) > 1 else None,
        kits=[_kit_card(page, library, kit) for kit in list(library.kits)[:MOST_LISTED]],
        more_kits=more_link(len(library.kits), MOST_LISTED, page.link(addresses.KITS), t),
        guides=[_listed_guide(page, guide) for guide in guides[:MOST_LISTED]],
        more_guides=more_link(len(guides), MOST_LISTED, page.link(addresses.GUIDES), t),
        has_search=len(guides) > MOST_WITHOUT_SEARCH,
        release=release_link(page, releases[-1]) if releases else None,
    )


def listed_guides(library: Library) -> list[Guide]:
    return [guide for guide in library.guides.values() if guide.is_listed]


def kits_page(page: Page, library: Library, kits: Iterable[Subject]) -> LongList:
    cards = (_kit_card(page, library, kit) for kit in kits)
    return _all_of(page, "nav.kits", [(card.link, card.tags) for card in cards])


def guides_page(page: Page, guides: Iterable[Guide]) -> LongList:
    listed = (_listed_guide(page, guide) for guide in guides)
    return _all_of(page, "nav.guides", [(guide.link, guide.tags) for guide in listed])


def _all_of(page: Page, title: str, tagged: list[tuple[Link, list[str]]]) -> LongList:
    items = [ListItem(figure_text.with_notes(link.text, tags, page.t), link.href) for link, tags in tagged]
    return LongList(page.t(title), "", [Link(page.t("guide.home"), page.link(addresses.HOME))], items)


def _latest_runs(library: Library, shown: list[Ranking]) -> list[Run]:
    """The newest runs, or an empty list if the home page's rankings already link to all of them."""
    runs = [run for run in newest_first(library) if run.facts and not run.superseded_by][:_MOST_RUNS]
    sources = [ranking.source for ranking in shown]
    return [] if all(run in sources for run in runs) else runs


def _board(page: Page, library: Library, ranking: Ranking, most: int) -> Board:
    t, version = page.t, ranking.version
    best = set(ranking.standings.results[:most] + ranking.standings.ranked[:2])
    entries = [entry for entry in ranking.entries if entry.result in best]
    ranked = [entry for entry in entries if entry.is_complete]
    scores, remarks = score_views(page, entries), list(comparability_remarks(entries, t))
    for entry, score in zip(entries, scores, strict=True):
        score.is_contender = entry.result in ranking.contenders
    kit = _kit_card(page, library, version.subject.kit)
    if library.newest(version.subject.kit) is version:  # the board's heading has the status of that version
        for score in scores:
            score.notes = [note for note in score.notes if note not in kit.tags]
    measure = t("home.measure", measure=measure_text(ranking.entries[0].figure, t), n=version.case_count)
    details = [version.version] if len(library.kits[version.subject.kit]) > 1 else []
    if left_out := len(ranking.entries) - len(scores):
        remarks.insert(0, t("ranking.more", n=left_out))
    if isinstance(run := ranking.source, Run):
        details += [t.date(run.date)] if run.date else []
        onward = Link(t("home.see_run"), page.to(run))
    else:
        for entry, score in zip(entries, scores, strict=True):
            score.detail = dotted(score.detail, run_text.date_of(entry.run, t))
        onward = Link(t("home.see_ranking"), kit.link.href)
    return Board(
        kit=kit,
        claim=_claim(ranking, t),
        measure=dotted(measure, *details),
        ranked=scores[: len(ranked)],
        apart=scores[len(ranked) :],
        shared=take_shared_notes(scores, t),
        key=key_to(entries, t),
        remarks=remarks,
        onward=onward,
    )


def _claim(ranking: Ranking, t: Language) -> str:
    """Return the conclusion that heads a kit's results on the home page.

    If some models' latest results are on other versions of the kit, and so are not ranked here, it says so too.
    """
    first, others = ranking.entries[0], {entry.run for entry in ranking.elsewhere}
    name, version = run_text.named(first.run, first.summary.id, t), ranking.version.version
    if not others:
        return claim_text(ranking, t) or t("home.alone", name=name)
    claim = claim_text(ranking, t) or t("home.alone_under", name=name, version=version)
    is_newer = others.issuperset(stages_of([*others, *(entry.run for entry in ranking.entries)])[-1])
    versions = t.listed(f"v{number}" for number in sorted({run.version.number for run in others}))
    return joined(" ", [claim, t("home.newer" if is_newer else "home.elsewhere", version=version, others=versions)])


def _kit_card(page: Page, library: Library, kit: Subject) -> KitCard:
    t, newest = page.t, library.newest(kit)
    prose = newest.in_language(t.code)
    return KitCard(
        link=Link(newest.title(t.code), page.link(addresses.page(kit), library.kit_languages[kit])),
        summary=prose.readme.teaser if prose else "",
        language=foreign_language(page, prose.readme) if prose else "",
        newest=Link(t("kit.version", version=str(newest.number)), page.to(newest)),
        cases=t("case.count", n=newest.case_count),
        runs=t("kit.run_count", n=count_runs(run for version in library.kits[kit] for run in version.runs)),
        tags=status_tags(newest, t),
    )


def _listed_guide(page: Page, guide: Guide) -> ListedGuide:
    document = guide.documents[guide.language_for(page.t.code)]
    href = page.root + addresses.in_language(addresses.page(guide.subject), document.language)
    tags = run_text.status_notes(guide.standing, page.t) + document.overtaken_notes(document.title)
    tags += draft_tags(document, page.t)
    return ListedGuide(Link(document.title, href), document.language, document.teaser, tags)
