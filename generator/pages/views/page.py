"""A page's address and its links to other pages, and the frame that surrounds every page."""

from collections.abc import Collection, Iterable
from copy import copy
from typing import Self

from msgspec import Struct

from generator.figures.figure import Figure
from generator.language.language import Language
from generator.library import addresses
from generator.library.library import Run, Version, version_of
from generator.pages.theme import Theme
from generator.project.notices.notice import Notice
from generator.project.settings import Settings


class Page:
    """A page in one language, which makes the relative links to other pages.

    `url` is that of the English page. A page that is not `listed` is kept out of the sitemap and of search engines.
    """

    def __init__(self, url: str, t: Language, languages: Collection[str] = (), *, listed: bool = True) -> None:
        self.t = t
        self.url = addresses.in_language(url, t.code)
        self.translations = {code: addresses.in_language(url, code) for code in languages}
        self.listed = listed
        self.number = self.last = 1  # its place among the pages of a long list
        self.root = "../" * self.url.count("/")
        self.stated: frozenset[str] = frozenset()  # the names of the notices whose status its rows need not repeat

    def stating(self, notices: Iterable[Notice]) -> Self:
        """Return a copy of this page that records `notices` as shown already, so that rows omit their status labels."""
        page = copy(self)
        page.stated = frozenset(notice.name for notice in notices)
        return page

    def file(self, url: str) -> str:
        """The link to a URL that is given from the site's root."""
        return addresses.relative(self.url, url)

    def link(self, url: str, languages: Collection[str] | None = None) -> str:
        """The link to a page, in this page's language if that is among `languages`."""
        return self.file(addresses.in_language(url, self.t.code, languages))

    def to(self, target: Version | Run) -> str:
        return self.link(addresses.page(target.subject), target.languages)

    def to_rest(self, target: Version | Run, name: str) -> str:
        return self.link(addresses.rest_page(target.subject, name), target.languages)

    def to_figure(self, run: Run, figure: Figure) -> str:
        return self.file(run.figure_url(figure, self.t.code))

    def to_case(self, target: Version | Run, case_id: str) -> str:
        """The link to a case on the pages of a kit version or of a run."""
        version = version_of(target)
        return self.link(version.case_url(case_id, target.subject), target.languages)


class Translation(Struct):
    code: str
    name: str
    href: str


class Turning(Struct):
    """The links from one page of a long list to the previous and the next."""

    place: str
    previous: str  # empty on the first page
    next: str


class Frame(Struct):
    root: str  # the relative path from the page to the site's root
    home: str
    models: str
    runs: str
    releases: str
    style: str
    prose_style: str
    ranking_style: str  # for the pages that show a ranking or a chart
    script: str
    canonical: str
    is_preview: bool
    is_indexed: bool
    has_guides: bool
    alternates: list[Translation]  # for search engines: this language too, and full URLs where there is a base_url
    other_languages: list[Translation]
    turning: Turning | None


def frame_view(page: Page, theme: Theme, settings: Settings, *, preview: bool, has_guides: bool) -> Frame:
    base_url, alternates, others = settings.base_url, [], []
    if len(page.translations) > 1:
        for code, url in page.translations.items():
            name, href = theme.language(code).name, page.file(url)
            if page.url == page.translations[page.t.code]:
                alternates.append(Translation(code, name, addresses.absolute(base_url, url) if base_url else href))
            if code != page.t.code:
                others.append(Translation(code, name, href))
    return Frame(
        root=page.root,
        home=page.root + addresses.in_language(addresses.HOME, page.t.code),
        models=page.root + addresses.in_language(addresses.MODELS, page.t.code),
        runs=page.root + addresses.in_language(addresses.RUNS, page.t.code),
        releases=page.root + addresses.RELEASES,
        style=page.root + theme.assets["assets/site.css"],
        prose_style=page.root + theme.assets["assets/prose.css"],
        ranking_style=page.root + theme.assets["assets/ranking.css"],
        script=page.root + theme.assets["assets/site.js"],
        canonical=addresses.absolute(base_url, page.url) if base_url else "",
        is_preview=preview,
        is_indexed=page.listed and not preview,
        has_guides=has_guides,
        alternates=alternates,
        other_languages=others,
        turning=_turning(page) if page.last > 1 else None,
    )


def _turning(page: Page) -> Turning:
    previous, following = (
        addresses.page_of_list("index.html", number) if 1 <= number <= page.last else ""
        for number in (page.number - 1, page.number + 1)
    )
    return Turning(page.t("turning.place", n=page.number, of=page.last), previous, following)
