"""Running independent jobs on every CPU core. Results and failures are handed back in the order of the jobs.

Workers are forked, so a job may be any closure, and only its result is pickled. A job must change nothing.
"""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from generator.evidence.jobs import Spread, serially
from generator.evidence.problems import refusal, shown

VARIABLE = "EVIDENCE_WORKERS"
FEWEST_BYTES = 2 * 10**6  # with less input than this, starting processes costs more than it saves

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def for_sizes(sizes: Sequence[int]) -> Spread:
    """Return `on_every_core` if inputs of these sizes in bytes are worth starting workers for, or else `serially`.

    The largest input is not counted, because its job takes as long however many workers there are.
    """
    return on_every_core if sum(sizes) - max(sizes, default=0) >= FEWEST_BYTES else serially


def on_every_core(job: Callable[[_Item], _Result], items: Sequence[_Item], keep: Callable[[_Result], None]) -> None:
    """Run `job` on each item in workers, and call `keep` on each result in this process, in order."""
    count = min(_most_workers(), len(items))
    # Forking with other threads running could copy a held lock. A worker has a thread, so it never forks either.
    can_fork = hasattr(os, "fork") and threading.active_count() == 1
    if can_fork and count > 1:
        from generator.project.fork_pool import in_workers

        in_workers(count, job, items, keep)
    else:
        serially(job, items, keep)


def _most_workers() -> int:
    if not (chosen := os.environ.get(VARIABLE, "").strip()):
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not (chosen.isdecimal() and len(chosen) < 5 and int(chosen)):
        cause = f"expected a number of processes from 1 to 9999, found {shown(chosen)}"
        raise refusal(VARIABLE, "", cause, "Correct it, or unset it to use every core.")
    return int(chosen)
