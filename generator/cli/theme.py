from argparse import Namespace

from generator.cli.terminal import say
from generator.commands.theme import built_in_files, copy_built_in
from generator.project.layout import Project


def run(args: Namespace) -> int:
    if not args.file:
        for name in built_in_files():
            say(name)
        return 0
    path = copy_built_in(Project(args.root), args.file, args.to or args.file)
    say(f"Wrote {args.root / path}. Edit it, or delete it to go back to the built-in theme.")
    return 0
