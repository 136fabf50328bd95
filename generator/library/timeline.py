"""The order of runs in time. It comes from recorded dates, or else from the order of releases, or is unknown."""

import math
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from generator.project.releases.ledger import Release

_Item = TypeVar("_Item")

_DAWN = datetime.min.replace(tzinfo=UTC)


class Moment(NamedTuple):
    """What is recorded of when a run took place."""

    started: datetime | None
    release: Release | None  # the first that had its outputs; None for a draft

    @property
    def key(self) -> tuple[datetime, float]:
        """The key for sorting by time, then by release. An undated run sorts first, so that it never looks newest."""
        return self.started or _DAWN, release_number(self.release)


def release_number(release: Release | None) -> float:
    """A release's number for sorting. A draft, which has no release, comes last."""
    return release.number if release else math.inf


def in_stages(items: Iterable[_Item], moment_of: Callable[[_Item], Moment]) -> list[list[_Item]]:
    """Sort items into groups, so that each item is known to be earlier than every item of a later group.

    Two items with different dates are ordered by date, and any other two by the release that published them. Items
    share a group where that gives no order, or a contradictory one.
    """
    timed = sorted(((moment_of(item), item) for item in items), key=lambda pair: release_number(pair[0].release))
    stages = []
    for start, end in pairwise([*_cuts([moment for moment, _ in timed]), len(timed)]):
        block = sorted(timed[start:end], key=lambda pair: pair[0].key)
        if all(moment.started for moment, _ in block):
            stages += [[item for _, item in equal] for _, equal in groupby(block, lambda pair: pair[0].key)]
        else:
            stages.append([item for _, item in block])
    return stages


def _cuts(by_release: list[Moment]) -> list[int]:
    """Return the indexes at which times sorted by release can be split into an earlier and a later group.

    Each is the start of a release, where no date from there on is earlier than a date before it.
    """
    cuts: list[tuple[int, datetime]] = []  # each with the latest date before it
    latest = _DAWN
    for position, moment in enumerate(by_release):
        if not position or release_number(moment.release) != release_number(by_release[position - 1].release):
            cuts.append((position, latest))
        if moment.started:
            while cuts[-1][1] > moment.started:
                cuts.pop()
            latest = max(latest, moment.started)
    return [position for position, _ in cuts]
