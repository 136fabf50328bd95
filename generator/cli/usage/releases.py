"""The arguments of the commands that publish a site, and of those that check what was published."""

from pathlib import Path

from generator.cli.usage.parser import KIT_HELP, Commands, text


def add_commands(commands: Commands) -> None:
    parser = commands.add(
        "check", "run the self-tests; verify receipts, ledger and citations; write nothing", "check --since origin/main"
    )
    parser.add_argument("kit", nargs="?", metavar="KIT", help=f"check only this kit: {KIT_HELP}")
    parser.add_argument("--since", type=text, metavar="GIT_REF", help="also check that the ledger only grew since then")
    parser.add_argument("--json", action="store_true", help="print JSON")

    parser = commands.add(
        "release",
        "show what would be published, confirm, and append it to the ledger",
        'release kits/tickets/v1 site/guides/choosing.md --note "First results"',
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a draft, or a folder of them")
    parser.add_argument("--all", action="store_true", help="release every draft and pending edit")
    parser.add_argument("--note", required=True, type=text, metavar="TEXT", help="what readers should know about it")
    parser.add_argument(
        "--allow",
        action="append",
        default=[],
        type=text,
        metavar="FINGERPRINT",
        help="publish one finding of the search for secrets, which you know to be harmless; the release records it",
    )
    parser.add_argument("--yes", action="store_true", help="do not ask for confirmation")

    parser = commands.add("build", "check everything, then write the released site", "build", "build --drafts")
    parser.add_argument("--drafts", action="store_true", help="write a preview that includes drafts to site/preview/")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where to write (default: site/public/)")

    parser = commands.add("cite", "check the evidence links and figures in articles", "cite post.md newsletter.html")
    parser.add_argument("files", nargs="+", metavar="FILE", help="Markdown or HTML")

    parser = commands.add("verify", "check a downloaded bundle, offline", "verify bundle.zip --release-id 3f5c...")
    parser.add_argument("bundle", type=Path, metavar="BUNDLE", help="a receipt's bundle.zip")
    parser.add_argument("--release-id", type=text, metavar="ID", help="the release's ID, from a source that you trust")
    parser.add_argument("--run-kit-code", action="store_true", help="run the kit's checks.py, with your permissions")
