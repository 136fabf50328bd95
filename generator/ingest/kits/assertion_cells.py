"""Cells in promptfoo's notation, like `icontains: oslo`. They are checks on a reply, and never literal answers."""

import re
from collections.abc import Iterable, Sequence

from generator.evidence.problems import Problems, shown
from generator.evidence.records.values import Json
from generator.ingest.columns.roles import key_of
from generator.ingest.kits.cells import CaseTable
from generator.ingest.kits.choices import Choices

FIELD = "reply"
_OURS = "equals|i?contains|contains-any|contains-all|starts-with|regex|is-json"
# These need code, a model or a measurement, which no rule of a kit has.
_OTHERS = (
    "javascript|python|ruby|fn|eval|grade|llm-rubric|g-eval|similar|levenshtein|rouge-n|bleu|gleu|meteor|factuality|"
    "classifier|moderation|webhook|latency|cost|perplexity|answer-relevance|select-best|finish-reason|"
    "(?:is|icontains|contains|context|model-graded)-[a-z-]+"
)
_ASSERTION = re.compile(rf"(?s)(?P<type>(?:not-)?(?:(?P<ours>{_OURS})|{_OTHERS}))(?:\([0-9.]+\))?(?::(?P<value>.*))?")
_COLUMN = re.compile("__expected[0-9]*")


def hold_assertions(table: CaseTable, columns: Sequence[str], choices: Choices) -> bool:
    """Whether the columns have promptfoo's own names, or a cell of a lone column is plainly a promptfoo assertion."""
    if not columns or any(key_of(column, "expected") in (*choices.text, *choices.labels) for column in columns):
        return False
    if all(map(_COLUMN.fullmatch, columns)):
        return True
    texts = (row.get(columns[0]) for row in table.rows.values() if len(columns) == 1)
    matches = (_ASSERTION.fullmatch(text.strip()) for text in texts if isinstance(text, str))
    return any(match and match["value"] and (match["ours"] or "-" in match["type"]) for match in matches)


def read_assertions(table: CaseTable, columns: Sequence[str]) -> dict[int, Json]:
    """The `expected` of each line that has an assertion. A cell that names none means `equals`."""
    problems = Problems()
    answers: dict[int, Json] = {}
    for line, row in table.rows.items():
        for column in columns:
            cell = _text_of(row.get(column))
            if not cell:
                continue
            if assertion := _assertion_in(cell):
                answers.setdefault(line, {FIELD: []})[FIELD].append(assertion)
            else:
                cause = f"{shown(cell)} is a promptfoo assertion that no rule here can recompute"
                remedy = "Run it in promptfoo and `add` the results, which keeps its verdicts. Or delete the row."
                problems.add(table.file, table.place(line, column), cause, remedy)
    problems.raise_any()
    return answers


def are_assertions(key: Json) -> bool:
    """Whether an expected answer is a list of assertions."""
    if not isinstance(key, list) or not all(
        isinstance(item, dict) and item.keys() <= {"type", "value"} for item in key
    ):
        return False
    return bool(key) and all(re.fullmatch(f"(?:not-)?(?:{_OURS})", str(item.get("type"))) for item in key)


def assertions_in(cells: Iterable[Json]) -> list[Json]:
    """What a row's cells would be as a list of assertions."""
    return [_assertion_in(text) for cell in cells if (text := _text_of(cell))]


def _text_of(cell: Json) -> str:
    return "" if cell is None else str(cell).strip()


def _assertion_in(cell: str) -> Json:
    """None for an assertion that only promptfoo can run."""
    match = _ASSERTION.fullmatch(cell)
    if not match:
        return None if cell.startswith("file://") else {"type": "equals", "value": cell}
    kind, value = match["type"], (match["value"] or "").strip()
    if match["ours"] == "is-json":
        return None if value else {"type": kind}
    if not match["ours"] or not value or "{{" in value or value.startswith("file://"):
        return None
    if match["ours"] in ("contains-any", "contains-all"):
        return {"type": kind, "value": [item.strip() for item in value.split(",")]}
    return {"type": kind, "value": value}
