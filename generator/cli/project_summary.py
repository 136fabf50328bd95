"""What `check`, `build` and `release` say of a project."""

from collections.abc import Iterable

from generator.cli.terminal import counted, say, say_list, warn
from generator.library.prose.document import CitedSentence
from generator.library.prose.texts import Guide
from generator.project.releases.audit import Audit
from generator.project.releases.drafts import Drafts


def say_checked(audit: Audit) -> None:
    kits = audit.kit_counts.values()
    cases, controls = sum(kit.cases for kit in kits), sum(kit.controls for kit in kits)
    attempts = sum(receipt.totals.attempts for receipt in audit.receipt_counts.values())
    say(
        f"Self-tests passed: {len(kits):,}, with {counted(cases, 'case')} and {counted(controls, 'control')}",
        f"Receipts verified: {len(audit.receipt_counts):,}, with {counted(attempts, 'attempt')} scored again",
        f"Ledger intact: {counted(len(audit.publication.ledger.releases), 'release')}",
    )
    say_warnings(audit.warnings)


def say_sentences(file: str, sentences: Iterable[CitedSentence]) -> None:
    """Each sentence that cites, above what its figures are. No command can tell whether the two agree."""
    for sentence in sentences:
        say(f"  {file}, line {sentence.line}: {sentence.text}", *(f"    = {source}" for source in sentence.sources))


def say_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        warn(f"warning: {warning}")


def say_drafts(drafts: Drafts, guides: Iterable[Guide] = ()) -> None:
    renamed = {path for guide in guides if guide.replaced_by for path in guide.paths.values()}
    deleted = [path for path in drafts.deleted if path not in renamed]
    say_list("Drafts, which stay unpublished until `release`:", drafts.new)
    say_list("Pending edits, published from their released copies until `release`:", drafts.pending)
    say_list("Deleted but still published (a notice retires a guide; `replaces:` renames one):", deleted)
    say_list("Removed from the site but still on disk, and safe to delete:", drafts.removed)
    say_list("Not part of any kit, guide or notice, and never published:", drafts.strays)
