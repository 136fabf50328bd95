"""The commands that check the whole project: `check`, and `build`, which also writes the site."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from generator.cli.terminal import counted, progress, say, say_json, say_list, say_waiting, say_warnings
from generator.commands.site import build, check, default_folder, is_deployed
from generator.library.prose.texts import Guide
from generator.project.layout import Project
from generator.project.releases.audit import Audit
from generator.project.releases.drafts import Drafts


def check_command(args: Namespace) -> int:
    library, drafts, earlier_releases = check(Project(args.root), args.kit, args.since, progress)
    audit = library.audit
    if args.json:
        checked = {
            "kits": audit.kit_counts,
            "receipts": audit.receipt_counts,
            "releases": len(library.publication.ledger.releases),
        }
        say_json({"ok": True, "problems": []} | checked | {"drafts": drafts.new, "pending": drafts.pending})
        return 0
    _say_checked(audit)
    if earlier_releases is not None:
        say(f"No release was changed or deleted since {args.since}, which had {counted(earlier_releases, 'release')}")
    _say_drafts(drafts, library.guides.values())
    return 0


def target_of(args: Namespace, project: Project) -> Path:
    target: Path = args.out or default_folder(project, with_drafts=args.drafts)
    if args.drafts and is_deployed(project, target):
        args.wrong_usage("drafts may not be written to site/public, which is what gets deployed")
    return target


def build_command(args: Namespace) -> int:
    project = Project(args.root)
    target = target_of(args, project)
    library, drafts = build(project, target, progress, say_waiting, with_drafts=args.drafts)
    _say_checked(library.audit)
    _say_drafts(drafts, library.guides.values())
    if not library.publication.ledger.releases and not args.drafts:
        say("Nothing is released yet, so the site is empty. `build --drafts` previews; `release` publishes.")
    say(f"Wrote {target / 'index.html'}")
    return 0


def _say_checked(audit: Audit) -> None:
    kits = audit.kit_counts.values()
    cases, controls = sum(kit.cases for kit in kits), sum(kit.controls for kit in kits)
    attempts = sum(receipt.totals.attempts for receipt in audit.receipt_counts.values())
    say(
        f"Self-tests passed: {len(kits):,}, with {counted(cases, 'case')} and {counted(controls, 'control')}",
        f"Receipts verified: {len(audit.receipt_counts):,}, with {counted(attempts, 'attempt')} scored again",
        f"Releases intact: {counted(len(audit.publication.ledger.releases), 'release')}",
    )
    say_warnings(audit.warnings)


def _say_drafts(drafts: Drafts, guides: Iterable[Guide]) -> None:
    renamed = {path for guide in guides if guide.replaced_by for path in guide.paths.values()}
    deleted = [path for path in drafts.deleted if path not in renamed]
    say_list("Drafts, which stay unpublished until `release`:", drafts.new)
    say_list("Pending edits, which the site will not show until the next `release`:", drafts.pending)
    say_list("Deleted but still published (a notice retires a guide; `replaces:` renames one):", deleted)
    say_list("Removed from the site but still on disk, and safe to delete:", drafts.removed)
    say_list("Not part of any kit, guide or notice, and never published:", drafts.strays)
