"""The arguments of the commands that check a project and publish it."""

from pathlib import Path

from generator.cli.usage.parser import Commands, text


def add_commands(commands: Commands) -> None:
    parser = commands.add(
        "check", "check the kits, receipts, releases and citations; write nothing", "check --since origin/main"
    )
    parser.add_argument("kit", nargs="?", metavar="KIT", help="check only this kit, given as NAME or NAME/v1")
    about = "also check that no release was changed or deleted since this Git commit"
    parser.add_argument("--since", type=text, metavar="GIT_REF", help=about)
    parser.add_argument("--json", action="store_true", help="print JSON")

    parser = commands.add(
        "release",
        "publish drafts, after showing you what will become public",
        'release kits/tickets/v1 site/guides/choosing.md --note "First results"',
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a draft to release, or a folder of drafts")
    parser.add_argument("--all", action="store_true", help="release every draft and every unreleased edit")
    about = "what readers should know about this release"
    parser.add_argument("--note", required=True, type=text, metavar="TEXT", help=about)
    parser.add_argument(
        "--allow",
        action="append",
        default=[],
        type=text,
        metavar="FINGERPRINT",
        help="publish a text that looks like a secret but is harmless, by the fingerprint that `release` printed; "
        "the release records this",
    )
    parser.add_argument("--yes", action="store_true", help="do not ask for confirmation")

    parser = commands.add(
        "build", "check everything, then write the released site as static files", "build", "build --drafts"
    )
    parser.add_argument("--drafts", action="store_true", help="write a preview that includes drafts to site/preview/")
    about = "the folder to write the site to (default: site/public/)"
    parser.add_argument("--out", type=Path, metavar="DIR", help=about)

    parser = commands.add("cite", "check the evidence links and figures in articles", "cite post.md newsletter.html")
    parser.add_argument("files", nargs="+", metavar="FILE", help="the articles, in Markdown or HTML")
