"""The `release` command publishes drafts. `cite` checks that articles on other sites cite the results correctly."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from generator.articles.links import link_prose
from generator.articles.outside import CheckedArticle, check_article
from generator.evidence import limits
from generator.evidence.problems import Problem, Refused, refusal
from generator.evidence.records.releases import ReleaseRecord
from generator.evidence.yamltext import decode_prose
from generator.library import addresses
from generator.library.library import Run
from generator.library.prose.document import CitedSentence, read_document
from generator.library.prose.texts import attachments_of
from generator.library.survey import survey
from generator.pages.site.writer import render_site
from generator.pages.theme import Theme
from generator.project import disk, site_folder
from generator.project.bundles import wheel, writer
from generator.project.layout import Project, file_info, receipt_path
from generator.project.notices.notice import Notice
from generator.project.releases import new_release
from generator.project.releases.drafts import draft_guides, find_drafts, private_kits, select, with_images
from generator.project.releases.ledger import Release
from generator.project.releases.publication import Publication
from generator.project.settings import read_settings
from generator.project.subjects import Subject
from generator.scaffold.starter import SAMPLE, is_unused_sample

PAGES_LIMIT_BYTES = 10**9  # of a site on GitHub Pages
_WARN_FROM_BYTES = 8 * 10**8


class LeftOut(NamedTuple):
    """A group of draft files that `release --all` skips, with the reason."""

    name: str
    reason: str
    paths: list[str]


class PlannedRelease(NamedTuple):
    """A release that has passed every check, and is not yet written."""

    publication: Publication
    record: ReleaseRecord
    left_out: list[LeftOut]
    site_bytes: int
    warnings: list[str]
    new_runs: list[Run]
    new_sentences: dict[str, list[CitedSentence]]  # by file
    restored_runs: list[Run]  # superseded runs that count again, because their copy is withdrawn

    @property
    def is_near_pages_limit(self) -> bool:
        return self.site_bytes >= _WARN_FROM_BYTES

    @property
    def has_stale_wheel(self) -> bool:
        """Whether the project's CI installs a different build of the generator, which might not read this release."""
        return wheel.carries_another(self.publication.project.root)

    @property
    def inherited_notices(self) -> list[tuple[Subject, Notice]]:
        """The unresolved notices and withdrawals that this release carries over, each with what it now also applies to.

        For example, a notice on a run also applies to a rescored copy. It is listed if the notice or the copy is new.
        """
        publication, added = self.publication, self.record.added
        found = (
            (info.subject, notice)
            for path, info in publication.files.items()
            if path in publication.entries and (info.role in ("receipt", "guide") or path.endswith("/kit.yaml"))
            for notice in publication.standing(info.subject).notices
            if notice.inherited and (path in added or notice.path in added)
            if notice.is_open or notice.kind == "withdrawal"
        )
        return list(dict.fromkeys(found))

    def append(self) -> Release:
        return new_release.append(self.publication, self.record)


@contextmanager
def planned(
    project: Project,
    paths: list[str],
    note: str,
    allow: list[str],
    progress: Callable[[str], None],
    on_wait: Callable[[], None],
) -> Iterator[PlannedRelease]:
    """Check a release of `paths`, or of every draft if `paths` is empty, and yield its plan.

    `allow` lists the suspected leaks that the user has chosen to publish anyway. The project stays locked inside the
    `with` block, so that what the user confirms is exactly what is released.
    """
    with disk.locked(project.root, on_wait):
        yield _plan(Publication(project), paths, note, allow, progress)


def _plan(
    released: Publication, paths: list[str], note: str, allow: list[str], progress: Callable[[str], None]
) -> PlannedRelease:
    project, now = released.project, datetime.now(UTC)
    drafts = find_drafts(released).releasable
    if paths:
        left_out, chosen = [], select(project, drafts, paths)
    else:
        project.refuse_misplaced_kits()
        left_out = _left_out(released, drafts)
        chosen = _without(left_out, drafts)
    images = {path: _images_shown_by(project, path) for path in chosen if file_info(path).role == "guide"}
    publication = Publication(project, released.ledger, with_images(released, chosen, images, drafts))
    if not new_release.added_paths(publication):
        but = "".join(f"; {left.name} is left out, because {left.reason}" for left in left_out)
        raise refusal("", "", f"there is nothing to release{but}", "`check` lists the drafts and pending edits.")
    allowed = new_release.check_fit(publication, note, allow, now)

    by_url: dict[str, int] = {}
    library = render_site(publication, site_folder.measuring(by_url), preview=False, progress=progress)
    for run in library.runs.values():
        if not run.release:
            _check_page_weight(run, by_url)
    record = new_release.make_record(library.audit, images, library.model_ids, allowed, note, now.date().isoformat())
    sizes = [*by_url.values(), *writer.sizes_to_come(publication, record, new_release.seal(publication, record))]
    if record.receipts and not released.ledger.recorded_receipts():
        sizes.append(len(wheel.packed()))  # a site gains the verifier with its first released receipt
    new_runs = [library.runs[Subject.parse(subject)] for subject in record.receipts]
    withdrawn = [
        run for run in library.runs.values() if (closing := run.standing.closing) and closing.path in record.added
    ]
    restored = [origin for run in withdrawn for origin in run.origins if origin.facts and not origin.superseded_by]
    sentences = {text.path: text.new_sentences for text in library.documents() if text.new_sentences}
    return PlannedRelease(
        publication, record, left_out, sum(sizes), library.audit.warnings, new_runs, sentences, restored
    )


def _left_out(released: Publication, drafts: list[str]) -> list[LeftOut]:
    project = released.project
    left_out = [
        LeftOut(kit, "its kit.yaml says `publish: never`", project.kits[kit]) for kit in private_kits(project, drafts)
    ]
    left_out += [LeftOut(path, "it says `draft: true`", [path]) for path in draft_guides(project, drafts)]
    has_other_work = any(info and info.kit != SAMPLE for info in project.files.values())
    if has_other_work and is_unused_sample(released, _without(left_out, drafts)):
        reason = f"it is the untouched sample from `init` (to publish it, name it: `release {SAMPLE}`)"
        left_out.append(LeftOut(SAMPLE, reason, project.kits[SAMPLE]))
    return left_out


def _without(left_out: list[LeftOut], drafts: list[str]) -> list[str]:
    return sorted(set(drafts).difference(*(left.paths for left in left_out)))


def _check_page_weight(run: Run, sizes: dict[str, int]) -> None:
    """Refuse to release a run whose page exceeds the size limit.

    The page could not be trimmed later, because the link to each of its figures must keep working.
    """
    urls = [addresses.in_language(addresses.page(run.subject), code) for code in run.languages]
    if max(sizes[url] for url in urls) > limits.PAGE_BYTES:
        figures = f"{len(run.by_anchor):,} figures of {len(run.configurations):,} models"
        cause = f"with its {figures}, its page would exceed the limit of {limits.PAGE_BYTES // 10**6} MB"
        remedy = "Score its models as several smaller runs. The kit's page ranks them together."
        raise refusal(receipt_path(run.subject), "", cause, remedy, "limit")


def _images_shown_by(project: Project, guide: str) -> list[str]:
    document = read_document(guide, project.read_as_published(guide))
    if document.guide_front.draft:
        raise refusal(guide, "draft", "this guide says that it is a draft", "Remove that line, or leave the guide out.")
    return attachments_of(document)


def check_articles(project: Project, files: Iterable[str], progress: Callable[[str], None]) -> Iterator[CheckedArticle]:
    """Check each article's links to this site's results, and yield one report for each file.

    An article with no such link is reported as a problem, since a wrong base_url would otherwise go unnoticed.
    """
    theme, settings = Theme(project), read_settings(project)
    library = survey(Publication(project), settings, progress)
    base_url = settings.base_url
    link_prose(library, theme, base_url)
    for file in files:
        try:
            text = decode_prose(disk.read(project.locate(file), limits.DOCUMENT_BYTES), file)
        except Refused as refused:
            yield CheckedArticle(file, problems=refused.problems)
            continue
        checked = check_article(text, file, library, theme, base_url)
        if not checked.links and not checked.problems:
            cause = f"it has no link to {base_url or 'a kit or receipt'}, so nothing was checked"
            remedy = "Copy a link from a receipt's page, and see that base_url in site/site.yaml is the site's address."
            checked.problems.append(Problem(file, "", cause, remedy, "citation"))
        yield checked
