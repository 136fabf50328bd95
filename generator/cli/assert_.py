from argparse import Namespace

from generator.cli.counts import say_scored
from generator.cli.terminal import note, progress, say
from generator.commands.assert_ import SavedRun, score_saved
from generator.project.layout import Project


def run(args: Namespace) -> int:
    saved = SavedRun(args.kit, args.mode, args.outputs, args.manifest, args.run_id, args.receipt)
    written = score_saved(Project(args.root), saved, progress, note)
    say(f"Wrote {written.path} ({written.receipt.mode})")
    say_scored(written, args.root)
    return 0
