from argparse import Namespace

from generator.cli.project_summary import say_checked, say_drafts
from generator.cli.terminal import progress, say, say_waiting
from generator.commands import build
from generator.project.layout import Project


def run(args: Namespace) -> int:
    project = Project(args.root)
    target = args.out or build.default_folder(project, with_drafts=args.drafts)
    if args.drafts and build.is_deployed(project, target):
        args.wrong_usage("drafts may not be written to site/public, which is what gets deployed")
    library, drafts = build.build(project, target, progress, say_waiting, with_drafts=args.drafts)
    say_checked(library.audit)
    say_drafts(drafts, library.guides.values())
    if not library.publication.ledger.releases and not args.drafts:
        say("Nothing is released yet, so the site is empty. `build --drafts` previews; `release` publishes.")
    say(f"Wrote {target / 'index.html'}")
    return 0
