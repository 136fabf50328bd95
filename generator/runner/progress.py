"""What a run has recorded so far, without its outputs."""

from collections import Counter
from collections.abc import Iterator

from generator.evidence.records.attempts import Attempt
from generator.evidence.scoring.unwrap import Unparsed, after_reasoning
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
