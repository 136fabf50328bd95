"""Running a command in a child process that is killed, or finds the disk full, at its n-th change to a file."""

import builtins
import errno
import io
import os
import pickle
import signal
import sys
import traceback
from itertools import count

from generator.project import site_folder

_CHANGES = ("os.rename", "os.mkdir", "os.remove", "os.rmdir")
_NEED_SPACE = ("open", "write", "os.mkdir", "os.rename")


def interrupted(run, folder, fault, step):
    """The result of `run()`, or None if it was killed; and whether it reached that step at all."""

    def under_fault():
        reached = _inject(str(folder), fault, step)
        return run(), bool(reached)

    return in_a_child(under_fault) or (None, True)


def count_writes(run, folder):
    """The number of steps of `run()` at which a full disk could stop it."""

    def counting():
        reached = _inject(str(folder), "full for a moment", -1)  # a step that never comes
        run().ok()
        return len(reached)

    return in_a_child(counting)


def in_a_child(run):
    """The result of `run()`, or None if it was killed. This returns only once the child's own children are gone."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writer, pickle.dumps((run(), None)))
        except BaseException:
            os.write(writer, pickle.dumps((None, traceback.format_exc())))
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as stream:
        report = stream.read()
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL:
        return None
    result, failure = pickle.loads(report)
    assert not failure, failure
    return result


def _inject(folder, fault, step):
    """A full disk stays full from that step on, though files can still be deleted."""
    steps, reached = count(), []
    real_open, real_exchange = builtins.open, site_folder._exchange

    def change(kind):
        if fault == "kill" and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)
        if fault != "kill" and kind in _NEED_SPACE and (now := next(steps)) >= step:
            reached.append(now)
            if fault == "full" or now == step:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def audit(event, arguments):
        path = str(arguments[0]) if event in _CHANGES else ""
        is_ours = path and (path.startswith(folder) or not os.path.isabs(path))
        if is_ours and not (event == "os.mkdir" and os.path.isdir(path)):
            change(event)

    class Halting(io.FileIO):
        def write(self, data):
            super().write(data[: len(data) // 2])
            change("write")
            super().write(data[len(data) // 2 :])
            return len(data)

    def halting_open(path, mode="r", *rest, **options):
        if not str(path).startswith(folder) or "r" in mode:
            return real_open(path, mode, *rest, **options)
        change("open")
        return Halting(path, mode)

    def exchange(first, second):
        change("exchange")
        return real_exchange(first, second)

    sys.addaudithook(audit)
    builtins.open = io.open = halting_open
    site_folder._exchange = exchange
    return reached
