"""Where a page is, and how it reaches the others."""

from collections.abc import Collection, Iterable
from copy import copy
from typing import Self

from generator.language.language import Language
from generator.library import addresses
from generator.library.library import Run, Version, version_of
from generator.project.notices.notice import Notice


class Page:
    """`url` is that of the English page. One that is not `listed` is kept out of the sitemap and of search engines."""

    def __init__(self, url: str, t: Language, languages: Collection[str] = (), *, listed: bool = True) -> None:
        self.t = t
        self.url = addresses.in_language(url, t.code)
        self.translations = {code: addresses.in_language(url, code) for code in languages}
        self.listed = listed
        self.number = self.last = 1  # its place among the pages of a long list
        self.root = "../" * self.url.count("/")
        self.stated: frozenset[str] = frozenset()  # the names of the notices whose status its rows need not repeat

    def stating(self, notices: Iterable[Notice]) -> Self:
        """This page, for a part of it that stands under these notices."""
        page = copy(self)
        page.stated = frozenset(notice.name for notice in notices)
        return page

    def file(self, url: str) -> str:
        """The link to a URL that is given from the site's root."""
        return addresses.relative(self.url, url)

    def link(self, url: str, languages: Collection[str] | None = None) -> str:
        """To a page, in this one's language if it is among `languages`."""
        return self.file(addresses.in_language(url, self.t.code, languages))

    def to(self, target: Version | Run) -> str:
        return self.link(addresses.page(target.subject), target.languages)

    def to_rest(self, target: Version | Run, name: str) -> str:
        return self.link(addresses.rest_page(target.subject, name), target.languages)

    def to_case(self, target: Version | Run, case_id: str) -> str:
        """To a case on the pages of a kit version, or of a run."""
        version = version_of(target)
        return self.link(version.case_url(case_id, target.subject), target.languages)
