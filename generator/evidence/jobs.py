"""How independent jobs are run. The kernel runs them in turn, and `project.workers` runs them on every core."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from generator.evidence.problems import Problems, Refused

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Spread(Protocol):
    """A way to run jobs, such as `serially`."""

    def __call__(
        self, job: Callable[[_Item], _Result], items: Sequence[_Item], keep: Callable[[_Result], None]
    ) -> None: ...


def serially(job: Callable[[_Item], _Result], items: Sequence[_Item], keep: Callable[[_Result], None]) -> None:
    """Give `keep` the result of the job on each item, in order. The first failure is raised, and ends the work."""
    for item in items:
        keep(job(item))


def gathering(spread: Spread, problems: Problems) -> Spread:
    """Wrap `spread` so that a job that raises Refused adds to `problems`, and the other jobs still run."""

    def spread_all(job: Callable[[_Item], _Result], items: Sequence[_Item], keep: Callable[[_Result], None]) -> None:
        def attempt(item: _Item) -> _Result | Refused:
            try:
                return job(item)
            except Refused as refused:
                return refused

        def note(result: _Result | Refused) -> None:
            if isinstance(result, Refused):
                problems.extend(result.problems)
                return
            with problems.gathering():
                keep(result)

        spread(attempt, items, note)

    return spread_all
