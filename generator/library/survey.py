"""Loads and verifies everything that a site publishes, and summarises it as a `Library`. It writes no pages."""

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from generator.evidence import jsontext
from generator.evidence.kits.kit import Kit
from generator.evidence.kits.settings import read_settings
from generator.evidence.modes import DEMO
from generator.evidence.names import slug
from generator.evidence.problems import Refused, shown, suggestion
from generator.evidence.receipts.parts import Part
from generator.evidence.receipts.receipt import StoredReceipt
from generator.evidence.receipts.verifier import repetitions_of
from generator.evidence.records.kits import KitSettings
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.receipts import Receipt
from generator.evidence.records.releases import ReceiptCounts
from generator.figures.readout import summarise
from generator.figures.records import Readout
from generator.figures.sums import Summer, Sums
from generator.figures.table import can_fail, named_headline
from generator.library import addresses
from generator.library.facts.kit import KitFacts, kit_facts
from generator.library.facts.matrix import PartMarks, part_marks
from generator.library.facts.run import run_facts
from generator.library.library import Library, Run, Version
from generator.library.prose.texts import read_guides, read_kit_prose, read_published
from generator.project.layout import KIT_ROLES, file_info, receipt_path
from generator.project.releases.audit import Audit
from generator.project.releases.publication import Publication
from generator.project.settings import Settings
from generator.project.subjects import Subject

_Made = TypeVar("_Made")
Batch = dict[str, tuple[Version, Kit]]  # by ref

_BATCH_BYTES = 3 * 10**6  # of kits' files
_BATCH_VERSIONS = 32


class OpenReceipt(NamedTuple):
    """A receipt that is not verified yet."""

    stored: StoredReceipt
    kit: Kit
    run: Run  # as the receipt states it; it is not added to the library


class VerifiedReceipt(NamedTuple):
    """The summary of a verified receipt. It may come from a worker process, so it must be picklable."""

    path: str
    receipt: Receipt  # less its attempts
    counts: ReceiptCounts
    readout: Readout
    marks: list[PartMarks]


def survey(
    publication: Publication, settings: Settings, progress: Callable[[str], None], only: str | None = None
) -> Library:
    """Check a publication and return its library, or raise with every problem found.

    With `only`, one kit version is checked, and no guide.
    """
    work = Survey(publication, settings, progress, only)
    for batch in work.batches():
        work.check_receipts(batch)
    if only is None:
        work.finish()
    work.problems.raise_any()
    return work.library


class Survey:
    """The steps of `survey`, for a caller that has more to do with each kit and receipt while it is in memory."""

    def __init__(
        self, publication: Publication, settings: Settings, progress: Callable[[str], None], only: str | None = None
    ) -> None:
        self.publication = publication
        self.audit = Audit(publication, progress, only)
        self.problems = self.audit.problems
        self.library = Library(self.audit, settings.overall)
        self._settings = settings
        self._read_notices()

    def batches(self) -> Iterator[Batch]:
        """Load the kit versions, and yield those that pass their self-test.

        They come a few at a time, so that the receipts of several can be verified in parallel.
        """
        batch: Batch = {}
        for kit in self.audit.kits():
            with self.problems.gathering():
                facts = kit_facts(kit, self.publication)
                version = self._add_version(Subject.parse(kit.ref), list(kit.cases), len(kit.cases), facts)
                batch[kit.ref] = (version, kit)
            if kit.ref not in batch:
                self.audit.each_receipt([kit.ref], partial(self._only_verify, kit), _nothing)
            size = sum(len(data) for _, held in batch.values() for data in held.files.values())
            if size > _BATCH_BYTES or len(batch) == _BATCH_VERSIONS:
                yield batch
                batch = {}
        yield batch

    def check_receipts(self, batch: Batch) -> None:
        """Verify and add the runs of these kit versions, for a caller that draws no pages."""
        self.audit.each_receipt(
            batch, lambda path: self.verify(self.open(batch, path), _nothing, _nothing), partial(self.add_run, batch)
        )

    def open(self, batch: Batch, path: str) -> OpenReceipt:
        (version, kit), stored = batch[file_info(path).kit], self.audit.open(path)
        return OpenReceipt(stored, kit, self._stated_run(version, kit, path, stored.receipt))

    def verify(
        self, opened: OpenReceipt, make: Callable[[Part], _Made], keep: Callable[[_Made], None]
    ) -> VerifiedReceipt:
        """Score a receipt again and summarise it, with one parallel job for each chunk of cases.

        `make` is called on each chunk within its job, so it must change nothing. `keep` is given each result of `make`,
        in order and as soon as it is ready, so that the results for a whole run are never in memory at once.
        """
        stored, kit, stated = opened
        receipt, summer = stored.receipt, Summer(kit)
        sums: list[Sums] = []
        marks: list[PartMarks] = []

        def job(part: Part) -> tuple[Sums, PartMarks, _Made]:
            return summer(part), part_marks(part, stated.grid), make(part)

        def collect(done: tuple[Sums, PartMarks, _Made]) -> None:
            sums.append(done[0])
            marks.append(done[1])
            keep(done[2])

        recomputed = self.audit.verify(stored, kit, job, collect)
        receipt.attempts = []  # to free them before the sums are merged
        return VerifiedReceipt(stored.file, receipt, recomputed, summarise(receipt, kit, sums), marks)

    def add_run(self, batch: Batch, verified: VerifiedReceipt) -> None:
        path, receipt, counts, readout, marks = verified
        version, kit = batch[file_info(path).kit]
        assert version.facts, "a kit version whose receipts are verified is not closed"
        facts = run_facts(receipt, kit, version.facts, readout, marks, version.files)
        run = self._stated_run(version, kit, path, receipt)
        self.audit.receipt_counts[str(run.subject)] = counts
        self.library.add_run(
            replace(run, origin=_origin_of(counts), configurations=readout.configurations, facts=facts)
        )

    def adopt(self, earlier: Library) -> None:
        """Reuse an earlier library's versions and runs, for a preview in which only guides have changed.

        The kits' Markdown is parsed again, because resolving its links modifies the parsed text.
        """
        self.audit.kit_counts, self.audit.receipt_counts = earlier.audit.kit_counts, earlier.audit.receipt_counts
        versions = self.library.versions
        for subject, version in earlier.versions.items():
            if version.facts:
                versions[subject] = replace(version, prose=read_kit_prose(self.publication, subject.ref), runs=[])
        for run in earlier.runs.values():
            if run.facts:
                self.library.add_run(replace(run, version=versions[run.version.subject], cited_pairs=set()))

    def finish(self) -> None:
        """Read the guides, and add what is withdrawn or removed. Raises with every problem found so far."""
        self.audit.progress("Reading the guides")
        self.library.guides = read_guides(self.publication, self.problems)
        self.problems.raise_any()
        self._add_closed()
        self.library.put_in_order()
        self._check_noticed_cases()
        self.problems.raise_any()

    def _only_verify(self, kit: Kit, path: str) -> None:
        """Verify a receipt of a kit version whose prose has a problem, so that one command reports all faults."""
        self.audit.verify(self.audit.open(path), kit, _nothing, _nothing)

    def _read_notices(self) -> None:
        for path, info in self.publication.files.items():
            if info.role == "notice":
                with self.problems.gathering():
                    text = read_published(self.publication, path)
                    self.library.notices.setdefault(info.subject, {})[info.language] = text

    def _add_version(self, subject: Subject, case_ids: list[str], case_count: int, facts: KitFacts | None) -> Version:
        publication, standing = self.publication, self.publication.standing(subject)
        files = {path: file_info(path) for path in publication.kit_paths[subject.ref]}
        settings = facts.settings if facts else self._settings_of(subject)
        version = self.library.versions[subject] = Version(
            subject=subject,
            standing=standing,
            release=publication.release_of(f"kits/{subject}/kit.yaml"),
            languages=sorted({info.language for info in files.values()}),
            case_count=case_count,
            case_pages={slug(case): addresses.page_number(index) for index, case in enumerate(case_ids)},
            files={path: publication.entry(path).sha256 for path, info in files.items() if info.role in KIT_ROLES},
            prose={} if standing.status == "removed" else read_kit_prose(publication, subject.ref),
            facts=facts,
            headline=facts.headline if facts else named_headline(settings) if settings else None,
            can_fail=not settings or can_fail(settings),
        )
        return version

    def _settings_of(self, version: Subject) -> KitSettings | None:
        """Read a withdrawn kit version's kit.yaml, to learn which figure it ranked by. None if it cannot be read."""
        file = f"kits/{version}/kit.yaml"
        with suppress(Refused):  # it may have been withdrawn because this generator refuses it
            if file in self.publication.entries:
                return read_settings(self.publication.read(file), version.version, file)
        return None

    def _stated_run(self, version: Version, kit: Kit, path: str, receipt: Receipt) -> Run:
        return replace(
            self._recorded_run(version, file_info(path).subject, ReceiptCounts(receipt.mode, receipt.totals), receipt),
            repetitions=repetitions_of(receipt, kit) if receipt.totals.configurations else 0,
            repetitions_by_case=receipt.manifest.repetitions_by_case if receipt.manifest else {},
        )

    def _recorded_run(self, version: Version, subject: Subject, counts: ReceiptCounts, receipt: Receipt | None) -> Run:
        """Build a `Run` from recorded totals and the manifest, without scoring. `receipt` is None for a removed run."""
        path = receipt_path(subject)
        stated = receipt.manifest if receipt and receipt.manifest else Manifest()
        manifest = Manifest() if counts.mode == DEMO else stated
        models = {entry.id: entry.model_id for entry in manifest.configurations if entry.model_id}
        return Run(
            subject=subject,
            version=version,
            standing=self.publication.standing(subject),
            release=self.publication.release_of(path),
            sha256=self.publication.entry(path).sha256,
            run_id=receipt.run_id if receipt else subject.run,
            mode=counts.mode,
            origin=_origin_of(counts),
            configurations=counts.totals.configurations,
            facts=None,
            models=models,
            identities={name: self._settings.model(model_id) for name, model_id in models.items()},
            graders={grader.id: grader for grader in stated.graders},
            started_at=manifest.started_at,
        )

    def _add_closed(self) -> None:
        """Add the withdrawn and removed versions and runs, which keep their URLs and their released counts."""
        library, publication = self.library, self.publication
        for ref, counts in publication.ledger.recorded_kits().items():
            if (subject := Subject.parse(ref)) not in library.versions:
                file = f"kits/{ref}/fixture.jsonl"
                data = publication.read(file) if file in publication.entries else b""
                case_ids = [row["id"] for _, row in jsontext.parse_lines(io.BytesIO(data), file)]
                self._add_version(subject, case_ids, counts.cases, None)
        for subject, recorded in publication.ledger.recorded_receipts().items():
            if subject not in library.runs:
                version, stored = library.versions[subject.kit_version], publication.withdrawn_receipt(subject)
                library.add_run(self._recorded_run(version, subject, recorded, stored.receipt if stored else None))

    def _check_noticed_cases(self) -> None:
        for notice in self.publication.notices:
            version = self.library.versions.get(notice.subject.kit_version)
            if notice.case and version and version.case_pages and notice.case not in version.case_pages:
                cause = f"{version.subject} has no case {shown(notice.case)}"
                remedy = suggestion(f"#case-{notice.case}", (f"#case-{case}" for case in version.case_pages))
                self.problems.add(notice.path, "about", cause, remedy, "missing")


def _nothing(given: object) -> None:
    pass


def _origin_of(counts: ReceiptCounts) -> Subject | None:
    return Subject.parse(counts.rescored_from) if counts.rescored_from else None
