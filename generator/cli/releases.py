"""`release`, which publishes drafts, and `cite`, which checks other articles against what is published."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import AbstractContextManager

from generator.cli.counts import say_headline
from generator.cli.terminal import counted, note, progress, say, say_list, say_waiting, say_warnings, warn
from generator.commands.releases import PAGES_LIMIT_BYTES, PlannedRelease, check_articles, planned
from generator.evidence.problems import Problems, refusal
from generator.library.prose.document import CitedSentence
from generator.project.layout import Project
from generator.project.notices.notice import Notice
from generator.project.subjects import Subject


def plan_of(args: Namespace) -> AbstractContextManager[PlannedRelease]:
    if bool(args.paths) == args.all:
        args.wrong_usage("give either the paths to release or --all")
    return planned(Project(args.root), args.paths, args.note, args.allow, progress, say_waiting)


def release_command(args: Namespace) -> int:
    with plan_of(args) as plan:
        _say_plan(plan)
        if not args.yes:
            _confirm()
        release = plan.append()
    say(f"Released {release.label}, ID {release.id}", f"Commit {release.folder}/ with the files above, then `build`.")
    if release.record.lists:
        sums = f"{release.folder}/SHA256SUMS {release.folder}/lists/*"
        say(f"This large release splits its hashes into lists. To check them by hand: sha256sum --strict -c {sums}")
    return 0


def _say_plan(plan: PlannedRelease) -> None:
    record, publication = plan.record, plan.publication
    _say_all("Left out:", [f"{left.name}, because {left.reason}" for left in plan.left_out])
    lines = [f"{'amend' if path in publication.ledger.entries else 'add'}  {path}" for path in record.added]
    _say_all(f"Release {record.number:04} publishes, for good:", lines)
    for new in plan.new_runs:
        say(f"{new.subject} ({new.mode})")
        for counts in new.configurations:
            say_headline(counts, new.headline(counts.id), new.figures[counts.id].values())
    if plan.new_sentences:
        say("The words around a link are not checked. See that each new sentence agrees with its figures:")
    for path, sentences in plan.new_sentences.items():
        _say_sentences(path, sentences)
    if record.unreleased_receipts:
        say(f"It records that {counted(record.unreleased_receipts, 'receipt')} of the same kits stayed unreleased.")
    allowed = [f"{key}  {found.what} in {', '.join(found.files)}" for key, found in record.allowed.items()]
    _say_all("It records that you allowed these texts, which look like secrets:", allowed)
    _say_all("Earlier notices also apply to these:", [_inheritance(*pair) for pair in plan.inherited_notices])
    restored = [str(run.subject) for run in plan.restored_runs]
    _say_all("These have the same outputs and will count again. If those are at fault, withdraw these too:", restored)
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


def _inheritance(heir: Subject, notice: Notice) -> str:
    ties = {
        "run": f"was rescored from {notice.about}, which",
        "version": f"keeps {notice.about} and its key unchanged, and that case",
        "guide": f"replaces {notice.about}, which",
    }
    fact = f"{heir} {ties[notice.subject.kind]} has a {notice.kind} ({notice.path})."
    if notice.is_open:
        return f"{fact} It will read as {notice.status.removeprefix('case_')}."
    return f"{fact} It replaces that run and still counts. If the outputs themselves are at fault, withdraw it too."


def _say_sentences(file: str, sentences: Iterable[CitedSentence]) -> None:
    """Print each sentence that cites a figure, with the figure's details below it, for the author to check."""
    for sentence in sentences:
        say(f"  {file}, line {sentence.line}: {sentence.text}", *(f"    = {source}" for source in sentence.sources))


def _say_all(heading: str, items: list[str]) -> None:
    say_list(heading, items, most=len(items))


def _confirm() -> None:
    print("Publish this? [y/N] ", end="", flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        say("")
        raise refusal("", "", "nothing was released, because it was not confirmed", "Answer y, or give --yes.")


def cite_command(args: Namespace) -> int:
    problems = Problems()
    for article in check_articles(Project(args.root), args.files, progress):
        say_warnings(article.warnings)
        if not article.problems:
            say(f"{article.file}: {counted(article.links, 'evidence link')} checked, and all agree with the release")
            if article.sentences:
                say("The words around a link are not checked. See that each sentence agrees with its figures:")
                _say_sentences(article.file, article.sentences)
        say_list("Your readers should know:", article.notes)
        problems.extend(article.problems)
    problems.raise_any()
    return 0
