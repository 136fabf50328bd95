"""What the columns of a table of results are usually called, and what their cells show them to be."""

import re
from collections.abc import Iterable

from generator.ingest.columns.case_roles import USUAL_NAMES
from generator.ingest.results.table import is_verdict
from generator.ingest.tables.table import Row, pick

_RAW = "reply|response|outputs?|completion|generation"
_PARSED = "pred|prediction|predicted"
_VERDICT = "verdict|(?:is_)?correct|pass(?:ed)?|exact_match|score"
_KEY = "(?:gold|golden|reference|ground_?truth)(?:_answer|_label)?|true_(?:answer|label)|correct_answer|ideal|y_true"
_NEW = {option: names.pattern for option, names in USUAL_NAMES.items()}  # those that `new` knows

# By option, the likelier names first: a raw reply goes before what some script made of it.
_NAMES = {
    "input": [_NEW["input"], "query|instruction|problem|sentence|[a-z]+_(?:input|prompt|question|query)"],
    "expected": [f"{_NEW['expected']}|{_KEY}"],
    "reply": [
        f"(?:model_)?(?:{_RAW}|prediction)|model_answer",
        f"(?:llm|raw|actual|generated)_(?:{_RAW}|answer|text)",
        f"(?:y_)?(?:{_PARSED})(?:_(?:ans|answer|label|class))?",
    ],
    "id": [_NEW["id"]],
    "class": [_NEW["class"]],
    "repetition": ["repetition|epoch|repeat|trial|run_index"],
    "model-from": ["model(?:_(?:id|name))?|configuration_id"],
    "verdict": [_VERDICT],
}
_OF_ONE_MODEL = re.compile(rf"(?i)(?!expected[_ .]|gold|reference|true)(.+)[_ .](?:{_RAW}|{_PARSED}|answer|solution)")


def usually(option: str, columns: Iterable[str]) -> list[str]:
    """Those of the columns that have the likeliest of this option's usual names. A space is as good as `_`."""
    spelled = {column: column.replace(" ", "_") for column in columns}
    for names in _NAMES[option]:
        if found := [column for column, name in spelled.items() if re.fullmatch(names, name, re.IGNORECASE)]:
            return found
    return []


def paths_in(rows: list[Row], columns: Iterable[str]) -> list[str]:
    """The columns, with the members of each that holds objects in its place."""
    paths = []
    for column in columns:
        members = next((cell for row in rows if isinstance(cell := pick(row.cells, column), dict)), None)
        paths += [f"{column}.{name}" for name in members] if members else [column]
    return paths


def model_of(column: str) -> str | None:
    """For a column that is named like the replies of one model, `small_output` or `small.solution`: `small`."""
    return match[1] if (match := _OF_ONE_MODEL.fullmatch(column)) else None


def verdicts_beside(column: str, paths: list[str]) -> list[str]:
    """The columns that are named like the verdicts on one model's replies, as `small_correct` is."""
    names = re.compile(rf"(?i){re.escape(model_of(column) or column)}[_ .](?:{_VERDICT})")
    return list(filter(names.fullmatch, paths))


def could_be_verdicts(rows: list[Row], columns: Iterable[str]) -> list[str]:
    """Those whose cells are all passes, fails or scores from 0 to 1."""
    cells = {column: [pick(row.cells, column) for row in rows] for column in columns}
    filled = {column: [cell for cell in found if cell not in (None, "")] for column, found in cells.items()}
    return [column for column, found in filled.items() if found and all(map(is_verdict, found))]
