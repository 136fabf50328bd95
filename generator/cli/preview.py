"""The commands for working on how the site looks: `serve` and `theme`."""

from argparse import Namespace
from contextlib import suppress
from functools import partial

from generator.cli.terminal import progress, report, say
from generator.commands.preview import Previewer, built_in_files, copy_built_in
from generator.evidence.problems import Problem
from generator.pages.site.overview_pages import preview_message
from generator.preview.server import LiveSite, PreviewServer
from generator.project.layout import Project


def serve_command(args: Namespace) -> int:
    root = Project(args.root).root
    site = LiveSite(root, Previewer(root, progress).files, _say_built)
    with PreviewServer(site, args.port, partial(preview_message, Project(root))) as server, suppress(KeyboardInterrupt):
        say(f"Previewing {root.resolve().name} at {server.url} (Ctrl+C stops it)")
        server.run()
    return 0


def _say_built(problems: list[Problem]) -> None:
    if problems:
        report(problems)
    else:
        say("The preview is up to date.")


def theme_command(args: Namespace) -> int:
    if not args.file:
        for name in built_in_files():
            say(name)
        return 0
    path = copy_built_in(Project(args.root), args.file, args.to or args.file)
    say(f"Wrote {args.root / path}. Edit it, or delete it to go back to the built-in theme.")
    return 0
