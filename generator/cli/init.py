import shlex
from argparse import Namespace
from pathlib import Path

from generator.cli.terminal import note, say, say_list, say_waiting
from generator.cli.usage.commands import PROGRAM
from generator.commands.init import SAMPLE_FOLDER, start_project
from generator.scaffold.repository import WORKFLOW


def run(args: Namespace) -> int:
    root: Path = args.root / args.folder
    started = start_project(root, upgrade=args.upgrade, on_wait=say_waiting)
    say_list(f"Wrote in {root}:", started.written)
    say_list("Kept as they were:", started.kept)
    if started.has_stale_workflow:
        note(f"{WORKFLOW} does not install this generator. Delete it and run `init` again for one that does.")
    if started.outer_repository:
        note(f"GitHub runs only the workflows at the top of a repository, which here is {started.outer_repository}.")
    if not args.upgrade:
        _say_next_steps(root)
    if SAMPLE_FOLDER in started.written:
        say(f"A release is permanent. Once you have work of your own, `release --all` leaves {SAMPLE_FOLDER} out.")
    return 0


def _say_next_steps(root: Path) -> None:
    steps = [] if root.resolve() == Path.cwd() else [f"cd {shlex.quote(str(root))}"]
    steps += [
        f"{PROGRAM} add KIT FILE...              # your results, or a harness's logs",
        f"{PROGRAM} new KIT --cases cases.csv    # or cases with no results yet",
        f"{PROGRAM} serve                        # preview",
        f'{PROGRAM} release --all --note "First release"',
        f"{PROGRAM} build",
    ]
    say_list("Next:", steps)
