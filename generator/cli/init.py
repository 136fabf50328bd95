import shlex
from argparse import Namespace
from pathlib import Path

from generator.cli.terminal import say, say_list, warn
from generator.cli.usage.commands import PROGRAM
from generator.project import disk
from generator.project.layout import RELEASES
from generator.scaffold import git, starter
from generator.scaffold.editors import schema_files
from generator.scaffold.workflow import WORKFLOW, installed_pin, workflow_file
from generator.scaffold.writing import refuse_obstacles, write_kit, write_missing


def run(args: Namespace) -> int:
    root: Path = args.root / args.folder
    pin = installed_pin()
    files = starter.site_file() | git.attribute_files(root) | git.ignore_files(root) | workflow_file(pin)
    schemas, sample = schema_files(), f"kits/{starter.SAMPLE}/"
    refuse_obstacles(root, [*files, *schemas, f"{sample}kit.yaml"])
    root.mkdir(parents=True, exist_ok=True)
    with disk.locked(root):
        is_new = not any(root.glob("kits/*/v*")) and not (root / RELEASES).exists()
        if is_new:
            write_kit(root, starter.SAMPLE, starter.sample_kit())
        written = write_missing(root, files)
        folders = [sample] * is_new + ["schemas/"] * bool(write_missing(root, schemas))
    say_list(f"Wrote in {root}:", written + folders)
    say_list("Kept as they were:", [path for path in files if path not in written])

    if WORKFLOW in written and not pin:
        warn(
            f"note: {WORKFLOW} will fail until you set GENERATOR in it to a git URL and commit:",
            "  this generator was not installed from one that GitHub could use.",
        )
    if (repository := git.enclosing_repository(root)) not in (None, root.resolve()):
        warn(f"note: GitHub runs only the workflows at the top of a repository, which here is {repository}.")
    steps = [f"cd {shlex.quote(str(root))}"] * (root.resolve() != Path.cwd()) + [
        f"{PROGRAM} serve                        # preview",
        f"{PROGRAM} new KIT --cases cases.csv    # start a kit of your own",
        f'{PROGRAM} release --all --note "First release"',
        f"{PROGRAM} build",
    ]
    say_list("Next:", steps)
    if is_new:
        say(f"A release is permanent: unless you want the sample published, delete {sample} before that.")
    return 0
