from argparse import Namespace

from generator.cli.terminal import counted, say
from generator.project import disk
from generator.project.layout import Project
from generator.scaffold.editors import schema_files


def run(args: Namespace) -> int:
    root, files = Project(args.root).root, schema_files()
    with disk.locked(root):
        for path, data in files.items():
            disk.replace(root / path, data)
    say(f"Wrote {counted(len(files), 'schema')} to {root / 'schemas'}.")
    return 0
