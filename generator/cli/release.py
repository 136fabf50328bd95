import sys
from argparse import Namespace

from generator.cli.counts import say_headline
from generator.cli.project_summary import say_warnings
from generator.cli.terminal import counted, note, progress, say, say_list, say_waiting, warn
from generator.commands.release import PAGES_LIMIT_BYTES, Plan, Request, planned
from generator.evidence.problems import refusal
from generator.project.notices.notice import Notice
from generator.project.subjects import Subject


def run(args: Namespace) -> int:
    if bool(args.paths) == args.all:
        args.wrong_usage("give either the paths to release or --all")
    with planned(args.root, Request(args.paths, args.note, args.allow), progress, say_waiting) as plan:
        _say_plan(plan)
        if not args.yes:
            _confirm()
        release = plan.append()
    say(f"Released {release.label}, ID {release.id}", f"Commit {release.folder}/ with the files above, then `build`.")
    if release.record.lists:
        sums = f"{release.folder}/SHA256SUMS {release.folder}/lists/*"
        say(f"With so many receipts its files are in lists. To check them by hand: sha256sum --strict -c {sums}")
    return 0


def _say_plan(plan: Plan) -> None:
    record, publication = plan.record, plan.publication
    say_list("Left out, because kit.yaml says `publish: never`:", plan.private_kits)
    lines = [f"{'amend' if path in publication.ledger.entries else 'add'}  {path}" for path in record.added]
    _say_all(f"Release {record.number:04} publishes, for good:", lines)
    for new in plan.new_runs:
        say(f"{new.subject} ({new.mode})")
        for counts in new.configurations:
            say_headline(counts, new.headline(counts.id))
    if record.unreleased_receipts:
        say(f"It records that {counted(record.unreleased_receipts, 'receipt')} of the same kits stayed unreleased.")
    allowed = [f"{key}  {found.what} in {', '.join(found.files)}" for key, found in record.allowed.items()]
    _say_all("It records that you allowed what looks like:", allowed)
    _say_all(
        "Rescored runs hold the outputs of their origins:", [_inheritance(*pair) for pair in plan.inherited_notices]
    )
    if record.removed:
        _say_all("It takes down:", record.removed)
        _say_all("You may then delete:", publication.deletable)
        warn(
            "warning: git history, earlier deployments and readers' downloads still have what is removed.",
            "Other kit versions and runs stay published: if they hold the same text, remove them too.",
        )
    say_warnings(plan.warnings)
    if plan.has_stale_wheel:
        note("your workflow installs another generator, which may not read this release: run `init . --upgrade`.")
    if plan.is_near_pages_limit:
        warn(f"warning: the site will take {plan.site_bytes / PAGES_LIMIT_BYTES:.2f} GB, and GitHub Pages allows 1 GB.")


def _inheritance(copy: Subject, notice: Notice) -> str:
    if notice.case:
        fact = f"{copy} keeps {notice.about} and its key unchanged, and that case has a {notice.kind} ({notice.path})."
        return f"{fact} The run will read as disputed."
    fact = f"{copy} was rescored from {notice.subject}, which has a {notice.kind} ({notice.path})."
    if not notice.is_in_force:
        return f"{fact} It replaces that withdrawn run, and its page says so."
    advice = " To withdraw it too, give it a notice of its own." if notice.kind == "withdrawal" else ""
    return f"{fact} It will read as disputed.{advice}"


def _say_all(heading: str, items: list[str]) -> None:
    say_list(heading, items, most=len(items))


def _confirm() -> None:
    print("Publish this? [y/N] ", end="", flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        say("")
        raise refusal("", "", "nothing was released, for it was not confirmed", "Answer y, or give --yes.")
