"""The pages that need no kit or receipt in memory. They are rendered last, once the links in prose are resolved."""

from collections.abc import Iterator
from functools import partial

import msgspec

from generator.evidence import jsontext
from generator.evidence.names import sha256
from generator.library import addresses
from generator.library.facts.run import RunFacts
from generator.library.library import Library, Run, Version
from generator.library.prose.texts import Guide
from generator.library.ranking import as_listed
from generator.pages.site.case_pages import case_list_files
from generator.pages.site.chart_files import chart_files
from generator.pages.site.embeds import Embeds
from generator.pages.site.evidence_index import evidence_index
from generator.pages.site.overview_pages import overview_pages
from generator.pages.site.renderer import Renderer, SiteFile, visible
from generator.pages.views.closed import closed_cases_page, closed_page, main_anchors
from generator.pages.views.common import ITEMS_ON_A_PAGE, LISTED_BYTES, MOST_ROWS, crumbs
from generator.pages.views.guide import guide_page, moved_page
from generator.pages.views.kit.kit_page import kit_page
from generator.pages.views.kit.retests import MOST_CARDS, MOST_IN_BRIEF, kit_steps, retests_page
from generator.pages.views.kit.version_page import changes_page, long_groups, version_page
from generator.pages.views.notices import NoticesPage, are_too_many, notice_bytes, notice_views
from generator.pages.views.overview.releases import item_bytes, items_of, release_page, releases_page
from generator.pages.views.overview.site_files import feed_view
from generator.pages.views.page import Page
from generator.pages.views.ranking.sides import named_results, sides_data, sides_page
from generator.pages.views.run.fields import line_bytes, long_list_lines, long_list_page, long_lists_of
from generator.pages.views.run.provenance import configuration_cards
from generator.pages.views.run.run_page import comparisons_page, configurations_page, receipt_page
from generator.pages.views.run.sharing import badge_view, citables
from generator.project.layout import DEFAULT_LANGUAGE
from generator.project.subjects import Subject


def linked_pages(renderer: Renderer, library: Library) -> list[Iterator[SiteFile]]:
    """Return the pages in independent groups, each of which renders its pages only when they are asked for.

    The guides come first, so that a preview can show a saved guide without rendering the other pages.
    """
    embeds = Embeds(renderer, library)
    return [
        *(_guide_pages(renderer, library, guide, embeds) for guide in library.guides.values()),
        overview_pages(renderer, library),
        *(_kit_pages(renderer, library, kit) for kit in library.kits),
        chart_files(renderer, library),
        *(_version_pages(renderer, library, version) for version in library.versions.values()),
        _indexes(renderer, library),
        _release_pages(renderer, library),
        *(_run_pages(renderer, library, run) for run in library.runs.values()),
    ]


def _run_pages(renderer: Renderer, library: Library, run: Run) -> Iterator[SiteFile]:
    if run.facts:
        yield from _receipt_pages(renderer, library, run, run.facts)
        yield from case_list_files(renderer, library, run, run.facts.lists)
    else:
        yield from _closed_pages(renderer, library, run.version, run)
    yield from _notice_pages(renderer, library, run.version, run)
    yield from _badges(renderer, run)


def _kit_pages(renderer: Renderer, library: Library, kit: Subject) -> Iterator[SiteFile]:
    languages = library.kit_languages[kit]
    for page in renderer.in_languages(addresses.page(kit), languages):
        yield renderer.page("kit.html", page, kit_page(page, library, kit))
    if len(steps := kit_steps(library.kits[kit])) > MOST_IN_BRIEF:
        for page, shown in renderer.in_pages(addresses.rest_page(kit, "retests"), languages, steps, MOST_CARDS):
            yield renderer.page("retests.html", page, retests_page(page, library.newest(kit), shown))


def _notice_pages(renderer: Renderer, library: Library, version: Version, run: Run | None) -> Iterator[SiteFile]:
    target = run or version
    if are_too_many(library, notices := target.standing.notices):
        url, weight = addresses.rest_page(target.subject, "notices"), partial(notice_bytes, library)
        for page, shown in renderer.in_pages(url, target.languages, notices, LISTED_BYTES, weight):
            title, views = page.t("rest.notices", n=len(notices)), notice_views(page, library, shown)
            yield renderer.page("notices.html", page, NoticesPage(title, "", crumbs(page, version, run), views))


def _version_pages(renderer: Renderer, library: Library, version: Version) -> Iterator[SiteFile]:
    yield from _notice_pages(renderer, library, version, None)
    if not version.facts:
        yield from _closed_pages(renderer, library, version, None)
        return
    for page in renderer.in_languages(addresses.page(version.subject), version.languages):
        yield renderer.page("version.html", page, version_page(page, library, version, version.facts))
    for page in renderer.in_languages(addresses.sides_page(version.subject), version.languages):
        yield from _sides_files(renderer, library, version, page)
    for group, changes in long_groups(version.facts).items():
        url = addresses.changes_page(version.subject, group)
        for page, shown in renderer.in_pages(url, version.languages, changes, ITEMS_ON_A_PAGE):
            yield renderer.page("long_list.html", page, changes_page(page, version, group, shown))
    yield from case_list_files(renderer, library, version, version.facts.lists)


def _sides_files(renderer: Renderer, library: Library, version: Version, page: Page) -> Iterator[SiteFile]:
    """Render the page that compares two results side by side, and the file of its data.

    The data is written as a script, since a page opened from disk cannot fetch JSON.
    """
    named, href = named_results(page, version), ""
    if data := sides_data(page, version, named):
        for side in data.sides:
            side.name = visible(side.name).decode()  # or a direction mark in a name could turn the verdict around
        script = b"window.sidesData = " + jsontext.dump_line(msgspec.to_builtins(data, enc_hook=str)) + b";\n"
        yield SiteFile(page.url.removesuffix("index.html") + "data.js", script)
        href = f"data.js?{sha256(script)[:8]}"
    yield renderer.page("sides.html", page, sides_page(page, library, version, named, href))


def _badges(renderer: Renderer, run: Run) -> Iterator[SiteFile]:
    for language in run.languages:
        for counts in run.configurations:
            url = addresses.in_language(addresses.badge(run.subject, counts.id), language)
            yield renderer.file("badge.svg", url, badge_view(run, counts, renderer.theme.language(language)), language)


def _closed_pages(renderer: Renderer, library: Library, version: Version, run: Run | None) -> Iterator[SiteFile]:
    """A placeholder at each URL of a withdrawn or removed kit version or run."""
    target, slugs = run or version, list(version.case_pages)
    for page in renderer.in_languages(addresses.page(target.subject), version.languages, listed=False):
        yield renderer.page("closed.html", page, closed_page(page, library, version, run))
    cases = {
        addresses.cases_page(target.subject, addresses.page_number(stretch.start)): slugs[stretch.start : stretch.stop]
        for stretch in addresses.page_stretches(version.case_count)
    }
    main = dict.fromkeys(cases, main_anchors(version, run))
    # The outputs are no longer read, so it is not known which cases had pages of their own. Every case gets one.
    for index in range(version.case_count) if run else ():
        cases[addresses.single_case_page(target.subject, index + 1)] = slugs[index : index + 1]
    cases[addresses.lists_page(target.subject, 1)] = []
    if not run:
        cases[addresses.sides_page(version.subject)] = []
    yield SiteFile(addresses.case_index(target.subject), b"window.caseIndex = null;\n")
    for url, on_page in cases.items():
        for page in renderer.in_languages(url, version.languages, listed=False):
            view = closed_cases_page(page, library, version, run, on_page)
            view.main_anchors = main.get(url, [])
            yield renderer.page("closed.html", page, view)


def _guide_pages(renderer: Renderer, library: Library, guide: Guide, embeds: Embeds) -> Iterator[SiteFile]:
    for page in renderer.in_languages(addresses.page(guide.subject), guide.paths, listed=guide.is_listed):
        if guide.replaced_by:
            yield renderer.page("moved.html", page, moved_page(page, library, guide))
        else:
            yield renderer.page("guide.html", page, guide_page(page, library, guide, embeds.of(page, guide)))


def _release_pages(renderer: Renderer, library: Library) -> Iterator[SiteFile]:
    releases, english = library.publication.ledger.releases, [DEFAULT_LANGUAGE]
    for release in releases:
        url, items = addresses.release_page(release.label), items_of(library, release)
        for page, shown in renderer.in_pages(url, english, items, LISTED_BYTES, partial(item_bytes, library)):
            yield renderer.page("release.html", page, release_page(page, library, release, shown))
    for page, listed in renderer.in_pages(addresses.RELEASES, english, reversed(releases), ITEMS_ON_A_PAGE):
        yield renderer.page("releases.html", page, releases_page(page, listed))


def _indexes(renderer: Renderer, library: Library) -> Iterator[SiteFile]:
    settings, english = renderer.settings, renderer.theme.language(DEFAULT_LANGUAGE)
    yield renderer.file("feed.xml", "feed.xml", feed_view(library, settings.base_url, english))
    index = jsontext.plain(evidence_index(library, settings, english))
    yield SiteFile("evidence.json", jsontext.dump_line(index) + b"\n")


def _receipt_pages(renderer: Renderer, library: Library, run: Run, facts: RunFacts) -> Iterator[SiteFile]:
    is_crowded = has_ranking = False
    for page in renderer.in_languages(addresses.page(run.subject), run.languages):
        view = receipt_page(page, library, run, facts, renderer.settings)
        is_crowded, has_ranking = is_crowded or not view.layout.has_details, bool(view.ranking)
        yield renderer.page("receipt.html", page, view)
    if is_crowded:
        yield from _configuration_pages(renderer, as_listed(run))
    if is_crowded and has_ranking:
        for page in renderer.in_languages(addresses.rest_page(run.subject, "comparisons"), run.languages):
            yield renderer.page("run_comparisons.html", page, comparisons_page(page, run))
    for name in long_lists_of(facts):
        yield from _wrong_list_pages(renderer, run, facts, name)


def _configuration_pages(renderer: Renderer, run: Run) -> Iterator[SiteFile]:
    assert run.facts, "a closed run has no such page"
    url, count = addresses.rest_page(run.subject, "configurations"), len(run.configurations)
    for page, places in renderer.in_pages(url, run.languages, range(count), MOST_ROWS):
        shown = slice(places[0], places[-1] + 1 if page.number < page.last else None)
        cards, citable = configuration_cards(run.facts, page.t)[shown], citables(page, run, renderer.settings)[shown]
        yield renderer.page("run_configurations.html", page, configurations_page(page, run, cards, citable))


def _wrong_list_pages(renderer: Renderer, run: Run, facts: RunFacts, name: str) -> Iterator[SiteFile]:
    url = addresses.rest_page(run.subject, name)
    for language in run.languages:
        lines = long_list_lines(run, facts, name, renderer.theme.language(language))
        for page, shown in renderer.in_pages(url, [language], lines, LISTED_BYTES, line_bytes):
            yield renderer.page("long_list.html", page, long_list_page(page, run, name, shown))
