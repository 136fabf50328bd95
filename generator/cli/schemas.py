from argparse import Namespace

from generator.cli.terminal import counted, say
from generator.commands.new import rewrite_schemas
from generator.project.layout import Project


def run(args: Namespace) -> int:
    count = rewrite_schemas(Project(args.root))
    say(f"Wrote {counted(count, 'schema')} to {args.root / 'schemas'}.")
    return 0
