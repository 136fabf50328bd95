from argparse import Namespace

from generator.cli.project_summary import say_checked, say_drafts
from generator.cli.terminal import counted, progress, say, say_json
from generator.commands.check import check
from generator.project.layout import Project


def run(args: Namespace) -> int:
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
    say_checked(audit)
    if earlier_releases is not None:
        say(f"The ledger only grew since {args.since}, which had {counted(earlier_releases, 'release')}")
    say_drafts(drafts, library.guides.values())
    return 0
