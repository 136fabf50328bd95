"""Timing whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float
    wall: float
    peak_mib: float

    def __add__(self, other):
        return Cost(self.cpu + other.cpu, self.wall + other.wall, max(self.peak_mib, other.peak_mib))


def once(command, folder, codes=(0,)):
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in codes:
            output.seek(0)
            raise SystemExit(f"{command} exited with {child.returncode}:\n{output.read().decode()[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def median(command, folder, *, times=3, before=None, codes=(0,)):
    """The run with the median CPU time. `before` puts the folder back as it was."""
    costs = []
    for _ in range(times):
        if before:
            before()
        costs.append(once(command, folder, codes))
    return sorted(costs)[times // 2]


def report(work, cost, remark=""):
    print(f"| {work} | {cost.cpu:.2f} | {cost.wall:.2f} | {cost.peak_mib:.0f} | {remark} |", flush=True)
    return cost
