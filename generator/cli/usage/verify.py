"""The arguments of `verify`, kept apart so that a reader who audits that command has little code to read."""

from pathlib import Path

from generator.cli.usage.parser import Commands, text


def add_commands(commands: Commands) -> None:
    parser = commands.add(
        "verify", "check a run that you downloaded from a site, offline", "verify bundle.zip --release-id 3f5c..."
    )
    parser.add_argument("bundle", type=Path, metavar="BUNDLE", help="the bundle.zip from the run's page")
    about = "check that the bundle belongs to this release; get the ID from a source that you trust"
    parser.add_argument("--release-id", type=text, metavar="ID", help=about)
    parser.add_argument("--run-kit-code", action="store_true", help="run the kit's checks.py, with your permissions")
