"""results.csv: a row for each attempt, for a spreadsheet."""

import io
import re
from codecs import BOM_UTF8
from functools import cache, partial

from generator.evidence import jsontext
from generator.evidence.receipts.parts import Part
from generator.evidence.records.attempts import Usage
from generator.evidence.records.verdicts import SetCounts, Verdict
from generator.library.library import Run

_COLUMNS = (
    "configuration_id,case_id,class,repetition,attempt,decides_cell,outcome,parsed,schema_pass,task_pass,"
    "failed_fields,latency_ms,prompt_tokens,completion_tokens"
)
_LATER_COLUMNS = (
    "model_id,transport_status,finish_reason,cached_tokens,cache_write_tokens,reported_cost,"
    "graded_by,score,parts_passed,parts,hits,extras,misses,source_pass,altered"
)
_RECORDED_COLUMNS = (
    "status,receipt_sha256,configuration_id,recorded_accepted,recorded_attempted,missing_cells,graded_by"
)
_WORDS = {True: "true", False: "false", None: ""}
_FORMULA = re.compile(r"[\s\x00]*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")
_NO_USAGE = (",", ",,")


def _cell(text: str) -> str:
    """Quote a text for CSV, with a leading apostrophe if a spreadsheet would run it as a formula.

    Every text is quoted, since some locales split at semicolons. The csv module would add a tenth to a large build.
    """
    return ("\"'" if _FORMULA.match(text) else '"') + text.replace('"', '""') + '"'


def header(*, with_outputs: bool) -> bytes:
    """The first line of results.csv, with a byte-order mark so that Excel reads the file as UTF-8."""
    columns = [_COLUMNS, "output", _LATER_COLUMNS, "tool_calls"] if with_outputs else [_COLUMNS, _LATER_COLUMNS]
    return BOM_UTF8 + _file([",".join(columns)])


def lines(run: Run, part: Part, *, with_outputs: bool) -> bytes:
    cases = {case.id: f"{_cell(case.id)},{_cell(case.class_name)}" for case, _ in part.cases}
    shared_cells = cache(partial(_shared_cells, run))
    rows = io.BytesIO()  # joining and then encoding the lines would hold three copies
    for result in part.attempts:
        row = result.attempt
        name, outcome, ending, credit = shared_cells(
            row.configuration_id,
            result.decides,
            result.verdict,
            row.transport_status,
            row.finish_reason,
            row.source_pass,
            row.altered,
        )
        tokens, billing = _usage_cells(row.usage) if row.usage else _NO_USAGE
        output = calls = ""
        if with_outputs:
            output = "," + _cell(row.output or "")
            calls = "," + _cell(jsontext.dumps(jsontext.plain(row.tool_calls))) if row.tool_calls else ","
        line = (
            f"{name},{cases[row.case_id]},{row.repetition},{row.attempt},{outcome},{_number(row.latency_ms)},"
            f"{tokens}{output},{ending},{billing},{credit}{calls}\n"
        )
        rows.write(jsontext.encode(line))
    return rows.getvalue()


def _shared_cells(
    run: Run,
    configuration: str,
    decides: bool,
    verdict: Verdict,
    status: str | None,
    finish_reason: str | None,
    source_pass: bool | None,
    altered: str | None,
) -> tuple[str, str, str, str]:
    """The four groups of results.csv's columns that many rows share, and that are worth caching.

    The groups start at `configuration_id`, `decides_cell`, `model_id` and `graded_by`.
    """
    outcome, credit = _verdict_cells(run, verdict)
    return (
        _cell(configuration),
        f"{_WORDS[decides]},{outcome}",
        f"{_cell_or_nothing(run.models.get(configuration))},{status or ''},{_cell_or_nothing(finish_reason)}",
        f"{credit},{_WORDS[source_pass]},{_cell_or_nothing(altered)}",
    )


def _usage_cells(usage: Usage) -> tuple[str, str]:
    """The columns `prompt_tokens` and `completion_tokens`, and the columns from `cached_tokens` to `reported_cost`."""
    cached = usage.prompt_tokens_details
    caching = f"{_number(cached.cached_tokens)},{_number(cached.cache_write_tokens)}" if cached else ","
    return f"{_number(usage.prompt_tokens)},{_number(usage.completion_tokens)}", f"{caching},{_number(usage.cost)}"


def _verdict_cells(run: Run, verdict: Verdict) -> tuple[str, str]:
    """The columns from `outcome` to `failed_fields`, and the columns from `graded_by` to `misses`."""
    stages = f"{_WORDS[verdict.parsed]},{_WORDS[verdict.schema_pass]},{_WORDS[verdict.task_pass]}"
    failed = _cell(" ".join(verdict.failed_fields)) if verdict.failed_fields else ""
    graders = _cell_or_nothing(", ".join(run.graders[grader].name for grader in verdict.graded_by))
    score = "" if verdict.score is None else float(verdict.score)
    parts = f"{verdict.parts.count},{verdict.parts.of}" if verdict.parts else ","
    sets = sum(verdict.sets, SetCounts())
    members = f"{sets.hits},{sets.extras},{sets.misses}" if verdict.sets else ",,"
    return f"{verdict.outcome},{stages},{failed}", f"{graders},{score},{parts},{members}"


def _cell_or_nothing(text: str | None) -> str:
    return _cell(text) if text else ""


def _number(value: float | str | None) -> float | str:
    return "" if value is None else value


def recorded(run: Run) -> bytes:
    """The results.csv of a withdrawn or removed run, which has only the counts that its release recorded."""
    rows = [_RECORDED_COLUMNS]
    for c in run.configurations:
        counts = f"{c.task_acceptance.count},{c.task_acceptance.of},{c.missing_cells}"
        graders = _cell_or_nothing(", ".join(c.graded_by))
        rows.append(f"{run.standing.status},{run.sha256},{_cell(c.id)},{counts},{graders}")
    return BOM_UTF8 + _file(rows)


def _file(rows: list[str]) -> bytes:
    return jsontext.encode("\n".join([*rows, ""]))
