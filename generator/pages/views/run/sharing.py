"""How a reader can check a run and cite it, and the badges of its results."""

import math
from posixpath import basename
from typing import Literal

from msgspec import Struct

from generator.evidence.records.receipts import ConfigurationCounts
from generator.language import figure_text
from generator.language.language import Language
from generator.library import addresses, run_text
from generator.library.library import Run
from generator.library.ranking import rank_run
from generator.pages.views.common import Fact, Link, shortened
from generator.pages.views.notices import run_tags
from generator.pages.views.page import Page
from generator.pages.views.ranking.section import chart_offers
from generator.pages.views.tables import headline_sentence
from generator.project.bundles import check_steps
from generator.project.releases.ledger import Release
from generator.project.settings import Settings

_UNKNOWN_BASE = "SITE/"  # the script puts the page's own address in its place
_MOST_IN_VIEW = 2  # configurations
_MOST_NAMED = 6

_PADDING = 8  # pixels on each side of each text
_CORNER = 4


class Download(Struct):
    link: Link
    purpose: str


class Checking(Struct):
    downloads: list[Download]
    commands: list[Fact]
    notes: list[str]  # on what the commands prove


def checking_view(page: Page, run: Run, base_url: str) -> Checking:
    """The downloads and commands for checking a run. A draft has no bundle, and so no commands."""
    t = page.t
    is_in_parts = run.facts and run.facts.is_in_parts
    purposes = {
        addresses.download(run.subject, "receipt.json"): t("share.head" if is_in_parts else "share.receipt"),
        addresses.download(run.subject, "results.csv"): t("share.verdicts" if is_in_parts else "share.results"),
    }
    notes = [t("share.grades" if run.graded_by else "share.proves"), t("share.cannot_prove")]
    if run.release:
        purposes = {_bundle_url(run): t("share.bundle"), **purposes, addresses.VERIFIER: t("share.verifier")}
        notes.append(t("share.whose_verifier"))
    return Checking(
        downloads=[Download(Link(basename(url), page.file(url)), purpose) for url, purpose in purposes.items()],
        commands=_commands(page, run, run.release, base_url) if run.release else [],
        notes=notes,
    )


def _commands(page: Page, run: Run, release: Release, base_url: str) -> list[Fact]:
    t, commands = page.t, []
    if base_url:
        urls = [addresses.absolute(base_url, url) for url in (_bundle_url(run), addresses.VERIFIER)]
        commands.append(Fact(t("share.download"), check_steps.download(urls)))
    runs_code = f"kits/{run.version.subject}/checks.py" in run.version.files
    label = t("share.verify_with_code" if runs_code else "share.verify")
    commands.append(Fact(label, check_steps.verify(release, runs_code=runs_code)))
    commands.append(Fact(t("share.by_hand"), check_steps.hashes_only(release, run.subject)))
    return commands


def _bundle_url(run: Run) -> str:
    return addresses.download(run.subject, check_steps.BUNDLE)


class Citable(Struct):
    """One configuration's result, as Markdown to paste."""

    name: str
    badge_src: str
    badge_alt: str
    figure: str
    badge: str


class Sharing(Struct):
    checking: Checking
    reference: str
    charts: list[Fact]
    citables: list[Citable]
    are_citables_in_view: bool  # false if there are enough to start folded
    are_citables_many: bool  # true if the whole list starts folded


def sharing_view(page: Page, run: Run, settings: Settings, summary: str) -> Sharing:
    """Return the sections on how to check and cite a run. `summary` opens the citation that readers can copy."""
    t, base_url = page.t, settings.base_url or _UNKNOWN_BASE
    source = [settings.title, str(run.version.subject), t("run.named", run=run.run_id)]
    if release := run.release:
        source += [f"{t('release.named', number=release.label)} ({release.id[:12]})", t.date(release.record.date)]
    return Sharing(
        checking=checking_view(page, run, settings.base_url),
        reference=f"{summary} {', '.join(source)}. {addresses.absolute(base_url, page.url)}",
        charts=chart_offers(page, rank_run(run), base_url),
        citables=citables(page, run, settings),
        are_citables_in_view=len(run.configurations) <= _MOST_IN_VIEW,
        are_citables_many=len(run.configurations) > _MOST_NAMED,
    )


def citables(page: Page, run: Run, settings: Settings) -> list[Citable]:
    return [_citable(page, run, counts.id, settings.base_url or _UNKNOWN_BASE) for counts in run.configurations]


def _citable(page: Page, run: Run, configuration: str, base_url: str) -> Citable:
    t, figure = page.t, run.headline(configuration)
    badge = addresses.in_language(addresses.badge(run.subject, configuration), t.code)
    link = addresses.absolute(base_url, run.figure_url(figure, t.code))
    return Citable(
        name=run.name_of(configuration),
        badge_src=page.file(badge),
        badge_alt=headline_sentence(run, configuration, t),
        figure=f"[{run_text.quoted(run, figure, t)}]({link})",
        badge=f"[![{figure_text.figure_label(figure.measure, t)}]({addresses.absolute(base_url, badge)})]({link})",
    )


class BadgeText(Struct):
    text: str
    x: int
    width: int


class Badge(Struct):
    label: BadgeText
    value: BadgeText
    tone: Literal["closed", "caution", "plain"]
    width: int
    label_edge: int  # the length of the straight edge above the label


def badge_view(run: Run, counts: ConfigurationCounts, t: Language) -> Badge:
    figure = run.headline(counts.id)
    label = shortened(f"{run.version.kit} {run.version.version} · {run.name_of(counts.id)}", 80)
    notes = run_text.evidence_notes(run, figure, t) + run_tags(run, t)
    # A removed kit version's headline is unknown, so its badges show no figure rather than a different one.
    value = " · ".join([figure_text.stated(figure, t), *notes] if run.version.headline else notes)
    left, right = text_width(label), text_width(value)
    needs_caution = run_tags(run, t) or figure.caveats.counts
    return Badge(
        label=BadgeText(label, _PADDING, left),
        value=BadgeText(value, left + 3 * _PADDING, right),
        tone="closed" if run.standing.closed else "caution" if needs_caution else "plain",
        width=left + right + 4 * _PADDING,
        label_edge=left + 2 * _PADDING - _CORNER,
    )


def text_width(text: str) -> int:
    """About how wide a text is, in pixels. The SVG stretches the text to fit exactly."""
    return round(math.fsum(map(_character_width, text)))  # `sum` rounds differently from Python 3.12 on


def _character_width(character: str) -> float:
    if character in " .,:;'·()|!fijlrtI":
        return 3.8
    return 11.5 if character in "mwMW%" or character > "\u2e7f" else 7
