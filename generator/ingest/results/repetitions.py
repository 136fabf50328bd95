"""Numbering the answers to a question that a table asks more than once."""

from collections import Counter
from collections.abc import Sequence

from generator.ingest.runs.run import Entry
from generator.ingest.tables.table import Row

_Asked = tuple[str | None, ...]  # a model, and then what tells its question from others


def number_by_labels(entries: list[Entry], labels: list[str], known: dict[str, dict[str, int]]) -> None:
    """Number each model's repetitions from their labels. `known` has its numbers from earlier files.

    Labels may count from 0, or be seeds. Sorting the shorter ones first puts whole numbers in order.
    """
    pairs = [(entry.attempt.configuration_id, label) for entry, label in zip(entries, labels, strict=True)]
    for configuration, label in sorted(set(pairs), key=lambda pair: (len(pair[1]), pair[1])):
        numbers = known.setdefault(configuration, {})
        numbers.setdefault(label, len(numbers) + 1)
    for entry, (configuration, label) in zip(entries, pairs, strict=True):
        entry.attempt.repetition = known[configuration][label]


def group_repeats(entries: list[Entry]) -> dict[_Asked, list[int]]:
    """The indexes of each model's entries for each question."""
    groups: dict[_Asked, list[int]] = {}
    for index, entry in enumerate(entries):
        if case := entry.case:
            question = [case.id] if case.has_own_id else map(str, case.input.values())
            groups.setdefault((entry.attempt.configuration_id, case.class_name, *question), []).append(index)
    return groups


def number_in_order(entries: list[Entry], groups: dict[_Asked, list[int]]) -> None:
    for indexes in groups.values():
        for number, index in enumerate(indexes, 1):
            entries[index].attempt.repetition = number


def look_deliberate(
    groups: dict[_Asked, list[int]], rows: list[Row], left_out: Sequence[str], *, is_named: bool
) -> bool:
    """Whether repeats that no column numbers are samples, and not copied rows or the rows of another model.

    `is_named` says that a column or an option names the models.
    """
    if len({len(indexes) for indexes in groups.values()}) > 1 or 1 in Counter(model for model, *_ in groups).values():
        return False
    if not is_named and any(indexes[-1] - indexes[0] >= len(indexes) for indexes in groups.values()):
        return False  # a second round of the questions could be another model's
    repeats = [[rows[index].cells for index in indexes] for indexes in groups.values()]
    if all(min(Counter(map(repr, same)).values()) > 1 for same in repeats):
        return False
    for column in left_out:
        # The same few values for every question name the models, prompts or settings that were compared.
        values = {frozenset(repr(cells.get(column)) for cells in same) for same in repeats}
        if len(values) == 1 and len(values.pop()) > 1:
            return False
    return True
