"""The files that lack the site's header and footer: the feed, the sitemap and the page for a wrong address."""

import base64
import hashlib
from collections.abc import Iterable, Iterator

from markupsafe import Markup
from msgspec import Struct

from generator.articles import citations
from generator.evidence.problems import Problem
from generator.language import figure_text
from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.library import Library
from generator.pages.theme import Theme
from generator.pages.views.common import MOST_ROWS, Link, more_text
from generator.pages.views.overview.releases import contents_of
from generator.pages.views.overview.run_list import models_named
from generator.project.releases.ledger import Release
from generator.project.subjects import Subject

SITEMAP = "sitemap.xml"
MOST_IN_A_SITEMAP = 50_000  # URLs, by the protocol


class FeedEntry(Struct):
    title: str
    id: str
    href: str
    date: str
    note: str
    released: list[Link]  # no figures, since a feed reader's copy would not show a later notice
    more: str


class Feed(Struct):
    """The Atom feed. It is read outside the site, so it has links only if there is a `base_url`."""

    id: str
    date: str
    entries: list[FeedEntry]  # newest first


class Sitemap(Struct):
    urls: list[str]
    is_index: bool = False  # whether the URLs are those of other sitemaps


def feed_view(library: Library, base_url: str, t: Language) -> Feed:
    entries = [_entry(library, release, base_url, t) for release in reversed(library.publication.ledger.releases)]
    if not entries:
        return Feed("urn:sha256:none", "1970-01-01", [])
    # The first release names the feed, so that feed readers still know it when the site moves.
    return Feed(f"{entries[-1].id}:feed", entries[0].date, entries)


def _entry(library: Library, release: Release, base_url: str, t: Language) -> FeedEntry:
    released = list(_released(library, release, t))
    return FeedEntry(
        title=t("release.named", number=release.label),
        id=f"urn:sha256:{release.id}",
        href=base_url + addresses.release_page(release.label),
        date=release.record.date,
        note=release.record.note,
        released=[Link(link.text, addresses.absolute(base_url, link.href)) for link in released[:MOST_ROWS]],
        more=more_text(len(released), MOST_ROWS, t),
    )


def _released(library: Library, release: Release, t: Language) -> Iterator[Link]:
    """Links to what a release added. Notices come first, since a subscriber must not miss them."""

    def named(label: str, subject: Subject, detail: str) -> Link:
        return Link(t("feed.item", kind=label, name=detail), citations.resolve(library, subject, "", t).url)

    def with_status(text: str, subject: Subject, notes: Iterable[str]) -> str:
        statuses = run_text.status_notes(library.publication.standing(subject), t)
        return figure_text.with_notes(text, [*notes, *statuses], t)

    def title(subject: Subject) -> str:
        return with_status(citations.resolve(library, subject, "", t).title, subject, [str(subject)])

    contents = contents_of(library, release)
    yield from (named(t(f"notice.{notice.kind}"), notice.subject, notice.about) for notice in contents.notices)
    for run in contents.runs:
        text = with_status(str(run.subject), run.subject, models_named(run, t))
        yield named(t("provenance.run_id"), run.subject, text)
    yield from (named(t("kit.kit"), subject, title(subject)) for subject in contents.kits)
    yield from (named(t("guide.guide"), subject, title(subject)) for subject in contents.guides)
    yield from (named(t("feed.amended"), subject, path) for path, subject in contents.amended.items())


def sitemaps(library: Library, urls: Iterable[str], base_url: str) -> dict[str, Sitemap]:
    """Return a dict from URL to sitemap file. A sitemap needs full URLs, so a site with no `base_url` gets none.

    The exception is a site with a release of format 1 or 2, which always published a sitemap. That URL is permanent, so
    the file stays and holds only an explanation.
    """
    if not base_url:
        was_published = any(release.record.format < 3 for release in library.publication.ledger.releases)
        return {SITEMAP: Sitemap([])} if was_published else {}
    listed = [addresses.absolute(base_url, url) for url in sorted(urls)]
    if len(listed) <= MOST_IN_A_SITEMAP:
        return {SITEMAP: Sitemap(listed)}
    parts = {
        f"sitemap-{number}.xml": Sitemap(listed[start : start + MOST_IN_A_SITEMAP])
        for number, start in enumerate(range(0, len(listed), MOST_IN_A_SITEMAP), 1)
    }
    return {SITEMAP: Sitemap([base_url + url for url in parts], is_index=True), **parts}


class ListedProblem(Struct):
    text: str
    remedy: str


class Message(Struct):
    """The "page not found" page, or the preview's list of problems. It is served at any URL, so it holds its style."""

    title: str
    text: str
    home: str  # empty if the site's address is not known
    problems: list[ListedProblem]
    style: Markup
    style_digest: str
    assets: str  # the folder's address, if `home` is known
    logo: str  # a data URL; empty if the site has no logo


def message_view(theme: Theme, title: str, text: str, home: str, problems: Iterable[Problem]) -> Message:
    # A browser hashes the style after it has turned every line ending into a line feed.
    style = "\n".join(line for name in ("assets/site.css", "404.css") for line in theme.text(name).splitlines())
    style += theme.colours.css
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    listed = [ListedProblem(str(problem), problem.remedy) for problem in problems]
    kind = "svg+xml" if theme.logo.endswith(".svg") else "png"
    logo = theme.logo and f"data:image/{kind};base64,{base64.b64encode(theme.read(theme.logo)).decode()}"
    assets = home.removesuffix(addresses.HOME) + "assets/"
    return Message(title, text, home, listed, Markup(style), digest, assets, logo)
