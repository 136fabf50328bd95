from argparse import Namespace
from contextlib import suppress
from functools import partial

from generator.cli.terminal import counted, progress, report, say
from generator.commands.serve import Previewer
from generator.evidence.problems import Problem
from generator.pages.site.overview_pages import preview_message
from generator.preview.live import LiveSite
from generator.preview.server import PreviewServer
from generator.project.layout import Project


def run(args: Namespace) -> int:
    root = Project(args.root).root
    site = LiveSite(root, Previewer(root, progress).files, _say_built)
    with PreviewServer(site, args.port, partial(preview_message, Project(root))) as server, suppress(KeyboardInterrupt):
        say(f"Previewing {root.resolve().name} at {server.url} (Ctrl+C stops it)")
        server.run()
    return 0


def _say_built(files: dict[str, bytes], problems: list[Problem]) -> None:
    if problems:
        report(problems)
    else:
        say(f"Built {counted(len(files), 'file')}.")
