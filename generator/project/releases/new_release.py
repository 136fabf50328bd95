"""Checking that drafts are fit to publish, and appending them to the ledger."""

import shutil
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, timezone
from itertools import chain
from math import isqrt

from generator import __version__
from generator.evidence import jsontext, limits
from generator.evidence.names import sha256
from generator.evidence.paths import RECORD, SUMS, folder_of, parse_record
from generator.evidence.problems import Problem, Problems, refusal
from generator.evidence.records.releases import AllowedFinding, ReleaseRecord
from generator.evidence.records.values import FORMAT
from generator.project import disk
from generator.project.layout import FROZEN_ROLES, file_info
from generator.project.models import model_slug
from generator.project.releases import leaks
from generator.project.releases.audit import Audit
from generator.project.releases.drafts import private_kits
from generator.project.releases.ledger import Ledger, Release
from generator.project.releases.publication import Publication
from generator.project.subjects import Subject

MOST_RECEIPTS_WITHOUT_LISTS = 32
_EARLIEST_ZONE = timezone(timedelta(hours=14))  # the first time zone to reach each date


def added_paths(publication: Publication) -> list[str]:
    return sorted(path for path, entry in publication.entries.items() if not entry.release)


def check_fit(publication: Publication, note: str, allow: list[str], now: datetime) -> dict[str, AllowedFinding]:
    """Refuse drafts that may be previewed but not released, such as private kits, placeholders and credentials.

    Return the suspected secrets that were allowed, by `allow` or by an earlier release.
    """
    problems = Problems()
    added = added_paths(publication)
    for kit in private_kits(publication.project, added):
        cause = "`publish: never` marks this kit as a private answer key"
        problems.add(f"kits/{kit}/kit.yaml", "publish", cause, "Leave the kit out, or remove that line.", "leak")
    problems.extend(_notices_from_the_future(publication, now))
    for path in added:
        info = file_info(path)
        if info.role in FROZEN_ROLES and publication.standing(info.subject).closed:
            problems.add(path, "", "nothing can be added to what is withdrawn", "Leave it out, or use a later version.")
        if info.role in ("readme", "limits", "notice") or path.endswith("/kit.yaml"):
            problems.extend(leaks.placeholders(path, publication.read(path)))
    with problems.gathering():
        allowed = leaks.check_secrets(publication, added, note, allow)
    problems.raise_any()
    return allowed


def _notices_from_the_future(publication: Publication, now: datetime) -> Iterator[Problem]:
    """A problem for each new notice that is dated after today. A released notice cannot change its date."""
    latest = now.astimezone(_EARLIEST_ZONE).date().isoformat()
    for notice in publication.notices:
        if notice.path not in publication.ledger.entries and notice.date > latest:
            cause = f"{notice.date} is in the future, and a released notice keeps its date for good"
            yield Problem(notice.path, "date", cause, f"Write today's date, {now.date()}, or an earlier one.")


def make_record(
    audit: Audit,
    images: dict[str, list[str]],
    model_ids: Iterable[str],
    allowed: dict[str, AllowedFinding],
    note: str,
    date: str,
) -> ReleaseRecord:
    """The new release's record. `images` has each guide's images, and `model_ids` the models that have a page."""
    publication, ledger = audit.publication, audit.publication.ledger
    added = {path: file_info(path) for path in added_paths(publication)}
    kit_names = {Subject.parse(ref).name for ref in publication.kit_paths}
    unreleased = [
        path
        for path, info in publication.project.files.items()
        if info and info.role == "receipt" and info.subject.name in kit_names and path not in publication.files
    ]
    removed = sorted(publication.removed.keys() - ledger.removed.keys())
    runs = [str(info.subject) for info in added.values() if info.role == "receipt"]
    return ReleaseRecord(
        format=FORMAT,
        number=len(ledger.releases) + 1,
        date=date,
        note=note,
        generator=__version__,
        previous=ledger.releases[-1].id if ledger.releases else None,
        added={path: publication.entries[path].sha256 for path in added},
        removed=removed,
        kits={info.kit: audit.kit_counts[info.kit] for info in added.values() if info.role == "definition"},
        receipts={run: audit.receipt_counts[run] for run in runs},
        images={path: images.get(path, []) for path, info in added.items() if info.role == "guide"},
        unreleased_receipts=len(unreleased),
        replaces={path: slugs for path in sorted([*added, *removed]) if (slugs := publication.replaces.get(path))},
        allowed=allowed,
        model_pages=sorted(set(map(model_slug, model_ids)) - ledger.recorded_model_pages()),
        lists=isqrt(len(publication.entries)) if len(runs) > MOST_RECEIPTS_WITHOUT_LISTS else None,
    )


def seal(publication: Publication, record: ReleaseRecord) -> dict[str, bytes]:
    """Return the new release's release.json and lists of hashes, as a dict from file name to bytes.

    The record is parsed and checked first, because an unreadable release would break the ledger for good.
    """
    number, data = record.number, jsontext.dump_document(jsontext.plain(record))
    ledger = Ledger(entries=dict(publication.ledger.entries), removed=dict(publication.ledger.removed))
    ledger.apply(parse_record(data, "the new release"))
    files = {RECORD: data} | ledger.listings(record, data)
    for name, content in files.items():
        if len(content) > limits.DOCUMENT_BYTES:
            cause = f"it would exceed the limit of {limits.DOCUMENT_BYTES // limits.MIB} MiB"
            remedy = "Release fewer files at once, or split the project."
            raise refusal(f"{folder_of(number)}/{name}", "", cause, remedy, "limit")
    return files


def append(publication: Publication, record: ReleaseRecord) -> Release:
    """Write the release's folder atomically."""
    sealed = seal(publication, record)
    folder = publication.project.root / folder_of(record.number)
    if folder.exists() and any(path.is_file() for path in folder.rglob("*")):
        cause = "this folder is in the way of the next release"
        raise refusal(folder_of(record.number), "", cause, "Remove it.", "exists")
    for leftover in [folder, *folder.parent.glob(".[0-9]*.new")]:
        shutil.rmtree(leftover, ignore_errors=True)
    disk.write_folder(folder, chain(_prose_to_copy(publication, record), sealed.items()))
    return Release(record.number, sha256(sealed[SUMS]), record, tuple(sealed))


def _prose_to_copy(publication: Publication, record: ReleaseRecord) -> Iterator[tuple[str, bytes]]:
    for path in record.added:
        content = publication.read(path)  # frozen files are read too: any may have changed during the confirmation
        if file_info(path).role not in FROZEN_ROLES:
            yield f"files/{path}", content
