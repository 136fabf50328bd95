"""A receipt's results as CSV, and what stands in for a download that was taken down."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from generator.evidence import jsontext
from generator.evidence.kit import Kit
from generator.evidence.receipt import Receipt
from generator.pages.library import Run
from generator.readout.summary import Readout

_COLUMNS = [
    "configuration_id",
    "case_id",
    "class",
    "repetition",
    "attempt",
    "decides_cell",
    "outcome",
    "parsed",
    "schema_pass",
    "task_pass",
    "failed_fields",
    "latency_ms",
    "prompt_tokens",
    "completion_tokens",
    "output",
]
_WORDS = {True: "true", False: "false", None: ""}
_FORMULA = re.compile(r"[\s\x00]*[=+\-@＝＋－＠]|[\t\r\n]")  # noqa: RUF001
_NO_USAGE: dict[str, int] = {}


def inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def results_csv(receipt: Receipt, kit: Kit, readout: Readout) -> bytes:
    configurations = {name: (inert(name), cells) for name, cells in readout.cells.items()}
    cases = {case.id: (inert(case.id), inert(case.class_name)) for case in kit.cases.values()}

    def line(row: dict[str, Any]) -> tuple[Any, ...]:
        (name, cells), usage = configurations[row["configuration_id"]], row.get("usage", _NO_USAGE)
        return (
            name,
            *cases[row["case_id"]],
            row["repetition"],
            row["attempt"],
            _WORDS[cells[row["case_id"], row["repetition"]] is row],
            row["outcome"],
            _WORDS[row["parsed"]],
            _WORDS[row["schema_pass"]],
            _WORDS[row["task_pass"]],
            inert(" ".join(row["failed_fields"])) if row["failed_fields"] else "",
            row.get("latency_ms", ""),
            usage.get("prompt_tokens", ""),
            usage.get("completion_tokens", ""),
            inert(row.get("output", "")),
        )

    return _csv(_COLUMNS, map(line, receipt["attempts"]))


def recorded_csv(run: Run) -> bytes:
    """In place of the results of a run that is no longer scored."""
    columns = [
        "status",
        "receipt_sha256",
        "configuration_id",
        "recorded_accepted",
        "recorded_attempted",
        "missing_cells",
    ]
    counts = ((c["id"], c["task_acceptance"], c["missing_cells"]) for c in run.configurations)
    return _csv(
        columns,
        [(run.standing.status, run.sha256, inert(name), r["count"], r["of"], missing) for name, r, missing in counts],
    )


def tombstone(digest: str, recorded: Any = None) -> bytes:
    return jsontext.dump_document(
        {"status": "removed", "sha256": digest} | ({"recorded": recorded} if recorded else {})
    )


def _csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    # With text always in quotes, a semicolon or tab inside it cannot start a cell of its own.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(rows)
    return jsontext.encode(text.getvalue())
