"""Grouping a large run's attempts into pages of cases, through a temporary file, so that each page is scored alone."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from generator.evidence import jsontext, limits
from generator.evidence.kits.kit import Kit
from generator.evidence.records.attempts import Attempt, Placed

_ROW_OVERHEAD_BYTES = 200
_GRADE_OVERHEAD_BYTES = 40


class Page(NamedTuple):
    stretch: slice  # its place among the kit's cases
    load: Callable[[], list[Placed]]  # its attempts, in their own order; any process may call this


def rough_size(attempt: Attempt) -> int:
    """An estimate, slightly low, of the bytes that an attempt takes in a receipt."""
    size = _ROW_OVERHEAD_BYTES + len(attempt.output or "")
    if attempt.tool_calls:
        size += sum(len(call.arguments) for call in attempt.tool_calls)
    if attempt.grades:
        texts = [text for grade in attempt.grades.values() for text in (grade.reason, grade.reply, grade.basis) if text]
        size += _GRADE_OVERHEAD_BYTES * len(attempt.grades) + sum(map(len, texts))
    if attempt.context or attempt.transcript:
        size += len(jsontext.dump_line([attempt.context, jsontext.plain(attempt.transcript)]))
    return size


def by_page(attempts: Iterable[Placed], kit: Kit, file: Path) -> list[Page]:
    """Group attempts by their cases, with `CASES_PER_PAGE` consecutive cases of the kit in each group, or page.

    Attempts wait in the temporary `file`, so that memory does not grow with the run. An attempt on an unknown case goes
    to the first page, and is refused when that page is scored.
    """
    page_of = {case_id: index // limits.CASES_PER_PAGE for index, case_id in enumerate(kit.cases)}
    stretches = [slice(start, start + limits.CASES_PER_PAGE) for start in range(0, len(page_of), limits.CASES_PER_PAGE)]
    if isinstance(attempts, list):  # they are all in memory already
        pages = _grouped(attempts, page_of)
        return [Page(stretch, pages.get(page, []).copy) for page, stretch in enumerate(stretches)]
    offsets: list[list[int]] = [[] for _ in stretches]
    with open(file, "wb") as spool:
        for batch in _batches(attempts):
            for page, found in _grouped(batch, page_of).items():
                offsets[page].append(spool.tell())
                pickle.dump(found, spool, pickle.HIGHEST_PROTOCOL)
    return [Page(stretch, partial(_load, file, own)) for stretch, own in zip(stretches, offsets, strict=True)]


def _load(file: Path, offsets: list[int]) -> list[Placed]:
    found = []
    with open(file, "rb") as spool:
        for offset in offsets:
            spool.seek(offset)
            found += pickle.load(spool)
    return found


def _grouped(attempts: list[Placed], page_of: dict[str, int]) -> dict[int, list[Placed]]:
    pages: dict[int, list[Placed]] = {}
    for placed in attempts:
        pages.setdefault(page_of.get(placed[0].case_id, 0), []).append(placed)
    return pages


def _batches(attempts: Iterable[Placed]) -> Iterator[list[Placed]]:
    batch, size = [], 0
    for attempt, place in attempts:
        batch.append((attempt, place))
        size += rough_size(attempt)
        if size > limits.SINGLE_RECEIPT_BYTES // 2:
            yield batch
            batch, size = [], 0
    yield batch
