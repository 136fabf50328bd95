"""Worker processes: starting them, handing out jobs, and leaving none behind."""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple, TypeVar

from generator.evidence.jobs import serially
from generator.evidence.problems import Refused, refusal

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Workers = dict[Connection, BaseProcess]

_MOST_WAITING_BYTES = 30 * 10**6  # of finished results that wait for an earlier one


class _Failure(NamedTuple):
    error: BaseException


def in_workers(
    count: int, job: Callable[[_Item], _Result], items: Sequence[_Item], keep: Callable[[_Result], None]
) -> None:
    with _started(count, lambda index: job(items[index])) as workers:
        if not workers:
            serially(job, items, keep)
            return
        for result in _results(workers, len(items)):
            if isinstance(result, _Failure):
                raise result.error
            keep(result)
            del result  # so that it is freed before the next one arrives


@contextmanager
def _started(count: int, job: Callable[[int], object]) -> Iterator[_Workers]:
    """Start `count` workers, or as many as the system allows. All are killed when the block ends."""
    workers: _Workers = {}
    try:
        with suppress(OSError):
            for _ in range(count):
                _start_one(job, workers)
        yield workers
    finally:
        for process in workers.values():
            process.kill()
        for connection, process in workers.items():
            process.join()
            connection.close()


def _start_one(job: Callable[[int], object], workers: _Workers) -> None:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=_work, args=(job, theirs), daemon=True)
    # Ctrl-C reaches every process of the terminal. Workers start with it blocked, and the parent stops them.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        process.start()
        workers[ours] = process
    finally:
        theirs.close()
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _results(workers: _Workers, count: int) -> Iterator[_Result | _Failure]:
    waiting = iter(range(count))
    busy: dict[Connection, int] = {}
    done: dict[int, bytes] = {}

    def hand_out(connection: Connection) -> None:
        if (index := next(waiting, None)) is not None:
            connection.send(index)
            busy[connection] = index

    for connection, process in workers.items():
        with _noticing_death(process):
            hand_out(connection)
    for wanted in range(count):
        while wanted not in done:
            has_room = sum(map(len, done.values())) < _MOST_WAITING_BYTES
            heard = [connection for connection, index in busy.items() if has_room or index == wanted]
            ready = wait(heard)
            connection = next(connection for connection in heard if connection in ready)
            with _noticing_death(workers[connection]):
                done[busy.pop(connection)] = connection.recv_bytes()
                hand_out(connection)
        yield pickle.loads(done.pop(wanted))


@contextmanager
def _noticing_death(process: BaseProcess) -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        process.join()
        code = process.exitcode or 0
        ending = f"was stopped by signal {-code}" if code < 0 else f"exited with code {code}"
        cause = f"a worker process {ending} before its work was done"
        remedy = "The system may be short of memory. Run the command again with EVIDENCE_WORKERS=1."
        raise refusal("", "", cause, remedy, "system") from None


def _work(job: Callable[[int], object], connection: Connection) -> None:
    gc.freeze()  # otherwise the garbage collector would touch, and so copy, the memory shared with the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()
    while True:
        index = connection.recv()
        try:
            connection.send(job(index))
        except (Refused, OSError, MemoryError) as error:
            connection.send(_Failure(error))
        except Exception:
            connection.send(_Failure(RuntimeError(f"in a worker process:\n{traceback.format_exc()}")))


def _end_with_parent() -> None:
    """End this worker when its parent ends, since a parent that is killed cannot stop its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
