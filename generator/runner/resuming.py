"""Where a run goes on from: finding the one to resume, and reading what it has recorded."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from generator.evidence.modes import RECORDED
from generator.evidence.problems import Refused, refusal, shown
from generator.evidence.receipts.provenance import Terms
from generator.evidence.receipts.rows import Placed
from generator.evidence.records.manifests import Manifest
from generator.project.layout import Project
from generator.runner import manifests
from generator.runner.journal import ATTEMPTS_NAME, Journal
from generator.runner.places import RUNS, own_manifest
from generator.runner.plan import Plan
from generator.runner.progress import Progress


def find_resumable(project: Project, plan: Plan, asked: Manifest) -> Journal:
    """The newest unfinished run that this command fits. Failing that, the newest of all, which may then be refused."""
    ranked = []
    for path in (project.root / RUNS).glob(f"*/{ATTEMPTS_NAME}"):
        journal = Journal(path)
        if begun := own_manifest(journal):
            unfinished = False
            with suppress(Refused):
                progress = read_progress(journal, plan, begun, asked)
                unfinished = bool(progress.recorded and progress.remaining)
            ranked.append((unfinished, begun.started_at, path.stat().st_mtime_ns, path))
    if not ranked:
        remedy = "Name one with --attempts or --run-id, or start one without --resume."
        raise refusal(str(project.root / RUNS), "", "there is no run to resume", remedy, "missing")
    return Journal(max(ranked)[-1])


def read_begun(journal: Journal, run_id: str | None) -> Manifest:
    """The manifest of the run to resume. `run_id` is the one that the command line gives."""
    if not journal.manifest.exists():
        cause = f"there is no run to resume, for {journal.manifest.name} is not beside this path"
        raise refusal(str(journal.attempts), "", cause, "Check the path, or start a run without --resume.", "missing")
    begun = journal.read_manifest()
    if run_id not in (None, begun.run_id):
        cause = f"--run-id is {shown(run_id)}, but this run is {shown(begun.run_id)}"
        raise refusal(str(journal.manifest), "run_id", cause, "Leave out --run-id.")
    return begun


def read_progress(journal: Journal, plan: Plan, begun: Manifest, asked: Manifest) -> Progress:
    """Refuses a run that this command does not fit, and rows that no receipt would take, before more is paid for."""
    manifests.check_resumable(begun, asked, (), str(journal.manifest))
    progress = Progress(plan)
    attempts = list(_counted_and_emptied(journal, progress))
    settled = progress.attempts.keys() - (progress.starved if progress.remaining else ())
    manifests.check_resumable(begun, asked, settled, str(journal.manifest))
    Terms(plan.kit, RECORDED, begun).check_attempts(attempts, str(journal.attempts))
    return progress


def _counted_and_emptied(journal: Journal, progress: Progress) -> Iterator[Placed]:
    """The checks need every row at once, but none of the bulk."""
    for attempt, place in journal.read_attempts():
        progress.add(attempt)
        output = "" if attempt.tool_calls else attempt.output and ""
        yield replace(attempt, output=output, tool_calls=None, refusal=None, usage=None), place
