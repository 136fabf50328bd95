"""What a run has recorded so far, without its outputs."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from generator.evidence.modes import RECORDED
from generator.evidence.problems import Refused, refusal, shown
from generator.evidence.receipts.provenance import Terms
from generator.evidence.receipts.rows import Placed
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Manifest
from generator.evidence.scoring.unwrap import Unparsed, after_reasoning
from generator.project.layout import Project
from generator.runner import manifests
from generator.runner.journal import ATTEMPTS_NAME, RUNS, Journal, own_manifest
from generator.runner.plan import Cell, Plan

_OUT_OF_TOKENS = ("length", "model_length", "max_tokens", "max_output_tokens")


class Progress:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        # By configuration:
        self.attempts: Counter[str] = Counter()
        self.completed: Counter[str] = Counter()
        self.cut_off: Counter[str] = Counter()
        self._answered: set[str] = set()
        self._cells: set[Cell] = set()

    def add(self, attempt: Attempt) -> None:
        name = attempt.configuration_id
        self._cells.add(Cell.of(attempt))
        self.attempts[name] += 1
        if attempt.transport_status != "ok":
            return
        self.completed[name] += 1
        is_cut_off = (attempt.finish_reason or "").lower() in _OUT_OF_TOKENS
        self.cut_off[name] += is_cut_off
        if not is_cut_off or _begins_an_answer(attempt):
            self._answered.add(name)

    def forget(self, name: str) -> None:
        """A starved configuration begins anew."""
        self._cells = {cell for cell in self._cells if cell.configuration_id != name}
        del self.attempts[name], self.completed[name], self.cut_off[name]

    @property
    def recorded(self) -> int:
        return len(self._cells)

    @property
    def remaining(self) -> int:
        return self.plan.size - self.recorded

    @property
    def failed_transports(self) -> int:
        return self.attempts.total() - self.completed.total()

    @property
    def starved(self) -> list[str]:
        """The configurations whose every reply ran out of tokens before any answer."""
        return [name for name in self.completed if name not in self._answered]

    def missing(self) -> Iterator[Cell]:
        return (cell for cell in self.plan.cells() if cell not in self._cells)


def _begins_an_answer(attempt: Attempt) -> bool:
    """Some servers leave the reasoning in the text."""
    text = attempt.output or ""
    try:
        start, end = after_reasoning(text)
    except Unparsed:
        return False
    return bool(text[start:end].strip() or attempt.tool_calls)


_REGISTRY = "genai-prices"  # how the source of its rates begins


class Keeper:
    """The journal must be held, and hold this manifest."""

    def __init__(
        self, journal: Journal, manifest: Manifest, progress: Progress, on_kept: Callable[[Progress], None]
    ) -> None:
        self.progress = progress
        self._journal, self._manifest, self._on_kept = journal, manifest, on_kept
        self._is_saved = True

    def keep(self, attempts: list[Attempt]) -> None:
        self._journal.append(attempts)
        for attempt in attempts:
            self.progress.add(attempt)
            self._on_kept(self.progress)

    def count_resent(self, requests: int) -> None:
        if requests:
            self._manifest.requests_resent = (self._manifest.requests_resent or 0) + requests
            self._is_saved = False

    def drop_list_rates(self, name: str) -> None:
        """A reply was served at a tier with other prices. Rates that the user gave stay."""
        for configuration in self._manifest.configurations:
            if configuration.id == name and configuration.rates and _REGISTRY in (configuration.rates.source or ""):
                configuration.rates = None
                self._journal.write_manifest(self._manifest)

    def save_manifest(self) -> None:
        if not self._is_saved:
            self._journal.write_manifest(self._manifest)
            self._is_saved = True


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
