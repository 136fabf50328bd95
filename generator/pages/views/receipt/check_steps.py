"""How a reader checks a run: what to download, and what to paste."""

from posixpath import basename

from msgspec import Struct

from generator.library import addresses
from generator.library.library import Run
from generator.pages.views.common import Fact, Link
from generator.pages.views.page import Page
from generator.project.bundles import check_steps
from generator.project.releases.ledger import Release


class Download(Struct):
    link: Link
    purpose: str


class Checking(Struct):
    downloads: list[Download]
    commands: list[Fact]
    notes: list[str]  # on what the commands prove


def checking_view(page: Page, run: Run, base_url: str) -> Checking:
    """A draft has no bundle, and so no commands."""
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
