"""A ranking with all that goes with it, on a receipt's page or a kit's."""

from msgspec import Struct

from generator.language.language import Language
from generator.library import addresses
from generator.library.ranking import FEWEST_TO_LEAD, Ranking, offered_charts
from generator.pages.views.common import Fact, Link
from generator.pages.views.page import Page
from generator.pages.views.ranking.classes import ClassGrid, classes_view
from generator.pages.views.ranking.plots import Plot, cost_view
from generator.pages.views.ranking.sides import HeadToHead, head_to_head
from generator.pages.views.ranking.table import RankingTable, ranking_view


class RankingSection(Struct):
    table: RankingTable
    pairs: HeadToHead | None
    classes: ClassGrid | None
    cost: Plot | None
    classes_page: Link | None = None  # in place of `classes`, where the page has no room
    cost_page: Link | None = None  # in place of `cost`

    @property
    def has_class_anchors(self) -> bool:
        return bool(self.classes and self.classes.has_anchors)

    def contents(self, t: Language) -> list[Link]:
        """The links to the sections that follow the table."""
        parts = {
            "by-class": (self.classes or self.classes_page) and t("ranking.classes.title"),
            "head-to-head": self.pairs and t("sides.title"),
            "against-cost": (self.cost or self.cost_page) and t("ranking.cost.title"),
        }
        return [Link(title, f"#{anchor}") for anchor, title in parts.items() if title]


def ranking_section(page: Page, ranking: Ranking) -> RankingSection:
    """The table and all the comparisons of a ranking that has entries."""
    cost = cost_view(page, ranking) if ranking.run else None
    return RankingSection(
        table=ranking_view(page, ranking),
        pairs=head_to_head(page, ranking),
        classes=classes_view(page, ranking, with_anchors=bool(ranking.run)) if ranking.has_classes else None,
        cost=cost if cost and len(cost.points) > 1 else None,
    )


def leading_section(page: Page, ranking: Ranking, moved_to: str, *, with_gaps: bool) -> RankingSection | None:
    """The ranking at the top of a run's page, or None if the run has too few models for one.

    `moved_to` is the page that has the comparisons, if this one has no room. The pairs that prose cites stay here.
    """
    if len(ranking.entries) < FEWEST_TO_LEAD:
        return None
    page = page.stating(ranking.source.standing.open)
    if not moved_to:
        return ranking_section(page, ranking)
    classes, cost = (Link(page.t("rest.moved"), f"{moved_to}#{anchor}") for anchor in ("by-class", "against-cost"))
    return RankingSection(
        table=ranking_view(page, ranking, in_brief=not with_gaps),
        pairs=head_to_head(page, ranking),
        classes=None,
        cost=None,
        classes_page=classes if ranking.has_classes else None,
        cost_page=cost if len(ranking.priced) > 1 else None,
    )


def chart_links(page: Page, ranking: Ranking) -> list[Link]:
    subject, languages = (ranking.run or ranking.version).subject, ranking.version.languages
    charts = [addresses.chart(subject, name) for name in offered_charts(ranking)]
    urls = [url for light in charts for url in (light, addresses.in_the_dark(light))]
    return [Link(url.rpartition("/")[2], page.link(url, languages)) for url in urls]


def chart_offers(page: Page, ranking: Ranking, base_url: str) -> list[Fact]:
    """Markdown that shows each chart in an article. Its caption has no figure, which a notice could outdate."""
    t, offers = page.t, []
    titles = {"ranking": t("ranking.title"), "classes": t("ranking.classes.title"), "cost": t("ranking.cost.title")}
    for name in offered_charts(ranking):
        url = addresses.in_language(addresses.chart(ranking.source.subject, name), t.code)
        markdown = f"![{titles[name]}]({addresses.absolute(base_url, url)})"
        offers.append(Fact(titles[name], markdown))
    return offers
