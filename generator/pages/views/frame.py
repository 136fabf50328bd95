"""What surrounds every page: its head, its masthead and its footer."""

from msgspec import Struct

from generator.library import addresses
from generator.pages.theme import Theme
from generator.pages.views.page import Page
from generator.project.settings import Settings


class Translation(Struct):
    code: str
    name: str
    href: str


class Turning(Struct):
    """From one page of a long list to its neighbours."""

    place: str
    previous: str  # empty on the first page
    next: str


class Frame(Struct):
    root: str  # the way from the page to the site's root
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
