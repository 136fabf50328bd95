"""Tracks a run under way: records each reply, counts what is left, and stops the run if replies show a fault."""

import shlex
from collections import Counter, defaultdict

from msgspec.structs import asdict

from generator.evidence.problems import listed, refusal, shown
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Configuration, Manifest
from generator.evidence.scoring.unwrap import Unparsed, after_reasoning
from generator.figures.model_names import is_same_model
from generator.runner.client import GatewayReply
from generator.runner.errors import BAD_OUTPUT_CODES
from generator.runner.journal import Journal
from generator.runner.plan import CAP_KEYS, Cell, Plan
from generator.runner.sender import Listener, ModelRequest

_OUT_OF_TOKENS = ("length", "model_length", "max_tokens", "max_output_tokens")
_CUT_OFF_REPLIES = 5  # enough to reach a second case, at the default of three repetitions
_ROOMY_CAP = 4000
_REGISTRY = "genai-prices"  # named in the source of rates that were looked up


class Progress:
    """Counts of what a run has recorded so far. It holds no outputs."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.attempts: Counter[Cell] = Counter()
        self._done: set[Cell] = set()  # these are never sent again
        # By configuration:
        self.completed: Counter[str] = Counter()
        self.cut_off: Counter[str] = Counter()
        self.answered: set[str] = set()  # at least one reply reached an answer
        self.served: defaultdict[str, set[str]] = defaultdict(set)  # the models that the replies name
        self.failures = 0

    def __str__(self) -> str:
        return f"{self.done:,} of {self.plan.size:,} answers"

    def add(self, attempt: Attempt) -> None:
        name, cell = attempt.configuration_id, Cell.of(attempt)
        self.attempts[cell] += 1
        if attempt.transport_status != "ok":
            self.failures += 1
            if attempt.error and attempt.error.code in BAD_OUTPUT_CODES:
                self._done.add(cell)
            return
        self._done.add(cell)
        self.completed[name] += 1
        if attempt.served_model:
            self.served[name].add(attempt.served_model)
        is_cut_off = (attempt.finish_reason or "").lower() in _OUT_OF_TOKENS
        self.cut_off[name] += is_cut_off
        if not is_cut_off or _begins_an_answer(attempt):
            self.answered.add(name)

    def accept_failures(self) -> None:
        """Treat every request tried so far as finished, so that the failed ones are not sent again."""
        self._done.update(self.attempts)

    @property
    def done(self) -> int:
        return len(self._done)

    @property
    def remaining(self) -> int:
        return self.plan.size - self.done

    def unanswered(self, configuration: str) -> int:
        return self.plan.size // len(self.plan.configurations) - self.completed[configuration]

    def pending(self) -> list[Cell]:
        """The answers that are still to be asked for, least tried first, so that failing requests hold up no others."""
        return sorted((cell for cell in self.plan.cells() if cell not in self._done), key=lambda c: self.attempts[c])

    @property
    def starved(self) -> list[str]:
        """The IDs of the models whose replies have all hit the token limit before giving any answer."""
        return [name for name in self.completed if name not in self.answered]

    def served_as_one(self, served: str) -> list[Configuration]:
        """Return the configurations that asked for different models but were all answered by the one model `served`.

        The list is empty if there is no such mix-up.
        """
        found = [entry for entry in self.plan.configurations.values() if served in self.served[entry.id]]
        asked = [entry.model_id or "" for entry in found]
        differ = not all(is_same_model(asked[0], other) for other in asked)
        return found if differ and not all(is_same_model(model, served) for model in asked) else []


class Recorder:
    """The `Job` that gives the `Sender` a run's requests, and writes each reply to the journal.

    The caller must first lock the journal and write `manifest` to it.
    """

    def __init__(
        self, journal: Journal, manifest: Manifest, progress: Progress, listener: Listener, *, keep_going: bool
    ) -> None:
        self._journal, self._manifest, self._progress, self._listener = journal, manifest, progress, listener
        self._plan, self._keep_going = progress.plan, keep_going
        self._is_saved = True
        self.model_count = len(self._plan.configurations)

    def request(self, cell: Cell) -> ModelRequest:
        return ModelRequest(self._plan.configurations[cell.configuration_id], cell.case_id, self._plan.request(cell))

    def record(self, cell: Cell, reply: GatewayReply) -> None:
        attempt = Attempt(
            **asdict(reply.observed),
            **cell._asdict(),
            attempt=self._progress.attempts[cell] + 1,
            model_id=self._plan.configurations[cell.configuration_id].model_id,
            question=self._plan.kit.input_digests[cell.case_id],
        )
        self._journal.append([attempt])
        self._progress.add(attempt)
        failures = self._progress.failures
        self._listener.progress(f"{self._progress}, {failures:,} failed request{'' if failures == 1 else 's'}")
        if not reply.at_list_price:
            self._drop_list_rates(cell.configuration_id)
        if attempt.served_model:
            _refuse_served_as_one(self._progress, attempt.served_model)
        if not self._keep_going:
            refuse_starved(self._progress)

    def has_replied(self, configuration: str) -> bool:
        return configuration in self._progress.completed

    def needs_one_at_a_time(self) -> bool:
        return bool(self._progress.starved) and not self._keep_going

    def turned_away(self) -> None:
        self._manifest.requests_resent = (self._manifest.requests_resent or 0) + 1
        self._is_saved = False

    def waiting(self, seconds: float, cause: str) -> None:
        self._save_manifest()
        self._listener.waiting(seconds, cause)

    def close(self) -> None:
        self._save_manifest()

    def _save_manifest(self) -> None:
        if not self._is_saved:
            self._journal.write_manifest(self._manifest)
            self._is_saved = True

    def _drop_list_rates(self, name: str) -> None:
        """Remove a model's looked-up prices from the manifest, after a reply from a differently priced service tier.

        Prices that the user gave are kept.
        """
        for configuration in self._manifest.configurations:
            if configuration.id == name and configuration.rates and _REGISTRY in (configuration.rates.source or ""):
                configuration.rates = None
                self._journal.write_manifest(self._manifest)


def refuse_starved(progress: Progress) -> None:
    """Stop the run if a model's replies have all hit the token limit before giving an answer, to save money."""
    starved = progress.starved
    if not progress.remaining or not any(progress.completed[name] >= _CUT_OFF_REPLIES for name in starved):
        return
    raised = " ".join(_higher_cap(progress.plan.configurations[name]) for name in starved)
    cause = "every reply so far was cut off by the token limit before any answer, as when reasoning uses it up"
    remedy = (
        f"Add --resume {raised} to the command: these replies are then set aside, and their requests are sent again. "
        "To measure this very limit, add --resume --keep-going."
    )
    raise refusal("", f"model {listed(starved)}", cause, remedy, "limit")


def _refuse_served_as_one(progress: Progress, served: str) -> None:
    if found := progress.served_as_one(served):
        asked = listed(list(dict.fromkeys(entry.model_id or "" for entry in found)))
        cause = f"different models are served as one: {shown(served)} answered the requests for {asked}"
        remedy = (
            "Load each model on the server, or correct the names, then go on with --resume. "
            "The replies from the wrong model are then set aside, and their requests are sent again."
        )
        raise refusal(found[0].route or "", "", cause, remedy, "gateway")


def _higher_cap(configuration: Configuration) -> str:
    parameters = configuration.parameters or {}
    key = next((key for key in CAP_KEYS if key in parameters), CAP_KEYS[0])
    cap = parameters.get(key)
    higher = max(_ROOMY_CAP, 4 * (cap if isinstance(cap, int) else _ROOMY_CAP))
    return shlex.join(["--param", f"{configuration.id}:{key}={higher}"])


def _begins_an_answer(attempt: Attempt) -> bool:
    """Whether the reply holds anything after its reasoning, which some servers leave in the text."""
    text = attempt.output or ""
    try:
        start, end = after_reasoning(text)
    except Unparsed:
        return False
    return bool(text[start:end].strip() or attempt.tool_calls)
