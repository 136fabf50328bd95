"""What a site shows: the newest release, and any drafts that are being previewed or released with it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from generator.evidence import jsontext
from generator.evidence.formats import FORMAT_1
from generator.evidence.kits.cases import read_cases
from generator.evidence.names import mismatch, refuse_lfs_pointer, sha256, slug
from generator.evidence.problems import Refused, refusal
from generator.evidence.receipts.receipt import StoredReceipt
from generator.project import disk
from generator.project.layout import FROZEN_ROLES, FileInfo, Project, check_portable, file_info, receipt_path
from generator.project.notices.notice import Standing, read_notices
from generator.project.notices.standings import Standings, refuse_unexplained, removed_with, replaced_guides, taken_down
from generator.project.releases.ledger import RESTORE, Entry, Ledger, Release, prose_copies, read_ledger
from generator.project.subjects import Subject

RESTORE_AND_REVISE = (
    "Restore it from version control. To change a kit, `revise` it; to take something down, release a notice."
)


class Publication:
    def __init__(self, project: Project, ledger: Ledger | None = None, drafts: Iterable[str] = ()) -> None:
        self.project = project
        self.ledger = ledger or read_ledger(project)
        self.drafts = sorted(drafts)
        check_portable(self.drafts, [*self.ledger.entries, *self.ledger.removed])
        self.entries = self.ledger.entries | {
            path: Entry(sha256(project.read_as_published(path)), path, 0) for path in self.drafts
        }
        self.notices = read_notices(self.ledger, self.entries, self.read_entry)
        self.replaces = self._read_replaces()
        earlier_names = self._earlier_names()
        also_removed = removed_with(self.ledger, earlier_names, self.notices)
        self._case_digests: dict[Subject, dict[str, str]] = {}
        self._standings = Standings(self.notices, earlier_names | self._origins(), also_removed, self._is_same_case)
        self._refuse_replacing_removed()
        self.removed = dict(self.ledger.removed)
        refuse_unexplained(self.ledger, self._is_removed)
        if any(notice.kind == "removal" for notice in self.notices):
            self._take_down(taken_down(self.ledger, self.entries, self._is_removed))

    def including(self, drafts: Iterable[str]) -> "Publication":
        """Return a new publication of the released files plus these drafts, as `check` and a preview use."""
        self.project.refuse_misplaced_kits()
        return Publication(self.project, self.ledger, drafts)

    @cached_property
    def files(self) -> dict[str, FileInfo]:
        """A dict from each published or removed path to its details. Removed files count, as they keep their URLs."""
        return {path: file_info(path) for path in sorted(self.entries | self.removed)}

    @cached_property
    def kit_paths(self) -> dict[str, list[str]]:
        kits: dict[str, list[str]] = {}
        for path, info in self.files.items():
            if info.kit:
                kits.setdefault(info.kit, []).append(path)
        return kits

    def paths_of(self, subject: Subject) -> list[str]:
        """Return the published paths of a kit version, run or guide. A kit version's paths exclude its receipts."""
        return self._paths_by_subject.get(subject, [])

    @cached_property
    def _paths_by_subject(self) -> dict[Subject, list[str]]:
        paths: dict[Subject, list[str]] = {}
        for path in sorted(self.entries):
            paths.setdefault(file_info(path).subject, []).append(path)
        return paths

    @property
    def deletable(self) -> list[str]:
        """The paths of files that a removal took down but that are still on disk, including releases' copies."""
        copies = [entry.stored for path, entry in prose_copies(self.ledger) if path in self.removed]
        return sorted(self.project.files.keys() & [*self.removed, *copies])

    def entry(self, path: str) -> Entry:
        return self.entries.get(path) or self.removed[path]

    def release_of(self, path: str) -> Release | None:
        number = self.entry(path).release
        return self.ledger.releases[number - 1] if number else None

    def standing(self, subject: Subject) -> Standing:
        return self._standings.of(subject)

    def withdrawn_receipt(self, run: Subject) -> StoredReceipt | None:
        """The receipt of a withdrawn run, for its date, models and cases. None once the run is removed.

        Its hash is checked but its verdicts are not, so show only the counts that its release recorded.
        """
        path = receipt_path(run)
        return StoredReceipt(self.read(path), path, self.read) if path in self.entries else None

    def read(self, path: str) -> bytes:
        """Return a file's bytes. If the file is published, refuse unless they match its recorded hash."""
        return self.read_entry(path, self.entries[path]) if path in self.entries else self.project.read(path)

    def size_of(self, path: str) -> int:
        """Return a published file's size in bytes, or 0 if it is missing. Reading it will report that."""
        stored = self.entries[path].stored
        return (self.project.root / stored).stat().st_size if stored in self.project.files else 0

    def read_entry(self, path: str, entry: Entry) -> bytes:
        if not entry.release:
            data = self.project.read_as_published(path)
            if sha256(data) != entry.sha256:
                cause = "the file changed while it was being checked"
                raise refusal(path, "", cause, "Run the command again.", "changed")
            return data
        info = file_info(path)
        remedy = RESTORE_AND_REVISE if info.role in FROZEN_ROLES else RESTORE
        if entry.stored not in self.project.files:
            raise refusal(entry.stored, "", f"this file of release {entry.release:04} is missing", remedy, "missing")
        data = disk.read_as_it_is(self.project.root / entry.stored, info.limit, entry.stored)
        if sha256(data) == entry.sha256:
            return data
        refuse_lfs_pointer(data, entry.stored)
        cause = f"this file was frozen by release {entry.release:04} and has changed: {mismatch(data, entry.sha256)}"
        raise refusal(entry.stored, "", cause, remedy, "changed")

    def _read_replaces(self) -> dict[str, list[str]]:
        """Return a dict from each guide's path to the names of the older guides that it says it `replaces`.

        The ledger's record is used as well as the files, because a removed guide's file may have been deleted.
        """
        replaces = self.ledger.recorded_replaces()
        has_noticed_guide = any(notice.subject.kind == "guide" for notice in self.notices)
        for path in self.entries if has_noticed_guide else self.drafts:  # a release of format 1 recorded none
            if file_info(path).role == "guide":
                with suppress(Refused):  # it is already deleted, or the check of guides will say what is wrong
                    replaces[path] = replaced_guides(path, self.read(path))
        return replaces

    def _earlier_names(self) -> dict[Subject, list[Subject]]:
        names: dict[Subject, list[Subject]] = {}
        for path, slugs in self.replaces.items():
            for name in slugs:
                names.setdefault(file_info(path).subject, []).append(Subject("guide", name))
        return {guide: list(dict.fromkeys(earlier)) for guide, earlier in names.items()}

    def _refuse_replacing_removed(self) -> None:
        """Refuse a draft guide that replaces a removed one, which would publish its text again."""
        for path in self.drafts:
            for name in [] if self._is_removed(path) else self.replaces.get(path, []):
                if self.standing(Subject("guide", name)).status == "removed":
                    remedy = "If this guide has none of the removed text, take away `replaces`. Otherwise delete it."
                    raise refusal(path, "replaces", f"guides/{name} is removed", remedy, "leak")

    def _origins(self) -> dict[Subject, list[Subject]]:
        """Return a dict from each rescored run to a list that holds the run from which it was rescored.

        Draft receipts are opened only if some run or case has a notice, since there is otherwise nothing to inherit.
        """
        recorded = self.ledger.recorded_receipts().items()
        origins = {run: [Subject.parse(counts.rescored_from)] for run, counts in recorded if counts.rescored_from}
        if not any(notice.subject.kind == "run" or notice.case for notice in self.notices):
            return origins
        for path in self.drafts:
            if file_info(path).role == "receipt":
                with suppress(Refused):  # verifying the receipt will say what is wrong
                    origin = StoredReceipt(self.read(path), path, self.read).receipt.rescored_from
                    if origin and origin.receipt in self.ledger.entries:
                        origins[file_info(path).subject] = [file_info(origin.receipt).subject]
        return origins

    def _is_same_case(self, case_slug: str, earlier: Subject, later: Subject) -> bool:
        digest = self._digests_of_cases(earlier).get(case_slug)
        return digest is not None and digest == self._digests_of_cases(later).get(case_slug)

    def _digests_of_cases(self, version: Subject) -> dict[str, str]:
        """Return a dict from each case's slug to a hash of that case's input and expected answer."""
        if version not in self._case_digests:
            path = f"kits/{version}/fixture.jsonl"
            digests = self._case_digests[version] = {}
            with suppress(Refused):  # it is removed, or loading the kit will say what is wrong
                for case in read_cases(self.read(path), path, FORMAT_1).values():
                    digests[slug(case.id)] = sha256(jsontext.dump_line([case.input, case.expected]))
        return self._case_digests[version]

    def _is_removed(self, path: str) -> bool:
        return self.standing(file_info(path).subject).status == "removed"

    def _take_down(self, paths: list[str]) -> None:
        for path in paths:
            del self.entries[path]
            if path in self.ledger.entries:
                self.removed[path] = self.ledger.entries[path]
