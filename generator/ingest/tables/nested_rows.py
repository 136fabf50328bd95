"""The rows that a JSON document holds under one of its keys, like {"accuracy": 0.5, "outputs": [...]}."""

from collections.abc import Callable, Iterator

from generator.evidence import jsontext, limits
from generator.evidence.problems import listed, refusal, shown
from generator.evidence.records.values import Json
from generator.ingest.tables.table import Row, Table

_DEEPEST = 4


def rows_of(table: Table, is_question: Callable[[str], object], key: str | None = None) -> list[Row]:
    """A table's rows, or the list of rows inside a JSON document like {"accuracy": 0.5, "outputs": [...]}.

    `key` is the path that --rows gives. `is_question` says whether a column's name suggests a question.
    """
    rows = list(table.rows)
    if len(rows) == 1 and not key and {"columns", "data"} <= rows[0].cells.keys() <= {"columns", "data", "index"}:
        return _under_columns(rows[0].cells["columns"], rows[0].cells["data"], table.file)
    lists = dict(_lists_of_objects(rows[0].cells, ())) if len(rows) == 1 and not table.all_text else {}
    if key and key not in lists:
        remedy = f"It has such a list under {listed(lists)}." if lists else "Leave out --rows."
        raise refusal(table.file, "--rows", f"there is no list of rows under {shown(key)}", remedy, "missing")
    paths = [key] if key else _likely(lists, rows[0], is_question) if lists else []
    if not paths:
        return rows
    if len(paths) > 1:
        remedy = f"Save one of the lists as a file of its own. `add` can also be told which, like --rows {paths[0]}"
        raise refusal(table.file, "", f"the rows could be those under any of {listed(paths)}", remedy, "ambiguous")
    [path] = paths
    if len(lists[path]) > limits.ATTEMPTS:
        raise jsontext.too_many_rows(table.file)
    return [Row(number, f"row {number} of {path}", cells) for number, cells in enumerate(lists[path], 1)]


def _under_columns(names: Json, data: Json, file: str) -> list[Row]:
    """Read the rows of a table as MLflow and pandas save it: the columns' names, and a list of cells for each row."""
    remedy = "Give the table as it was saved."
    if not isinstance(names, list) or not isinstance(data, list) or len({*map(str, names)}) < len(names):
        raise refusal(file, "", "expected a list of distinct `columns`, and a list of rows in `data`", remedy, "shape")
    if len(data) > limits.ATTEMPTS:
        raise jsontext.too_many_rows(file)
    rows = []
    for number, cells in enumerate(data, 1):
        place = f"row {number} of data"
        if not isinstance(cells, list) or len(cells) != len(names):
            raise refusal(file, place, f"expected a list of {len(names)} cells, found {shown(cells)}", remedy, "shape")
        rows.append(Row(number, place, dict(zip(map(str, names), cells, strict=True))))
    return rows


def _likely(lists: dict[str, list[Json]], document: Row, is_question: Callable[[str], object]) -> list[str]:
    """The paths of the lists that may be the rows. Empty if the document is itself a row that holds some list."""
    asking = [path for path, entries in lists.items() if any(map(is_question, entries[0]))]
    holders = {path.partition(".")[0] for path in lists}
    own = document.cells.keys() - holders
    if not any(map(is_question, own)):
        return asking or list(lists)
    # The document has a question of its own, so a list is the rows only if its entries have more keys than it has.
    return [path for path in asking if len(lists[path][0]) > len(own)]


def _lists_of_objects(members: dict[str, Json], at: tuple[str, ...]) -> Iterator[tuple[str, list[Json]]]:
    """Each list of objects, with its dotted path. A conversation's messages are skipped."""
    for name, value in members.items():
        if isinstance(value, dict) and len(at) < _DEEPEST:
            yield from _lists_of_objects(value, (*at, name))
        elif isinstance(value, list) and {*map(type, value)} == {dict} and "role" not in value[0]:
            yield ".".join((*at, name)), value
