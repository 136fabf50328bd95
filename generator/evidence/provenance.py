"""What each mode demands of a manifest and its attempt rows."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from generator.evidence import formats, limits, shapes
from generator.evidence.formats import DEMO, PAIRED
from generator.evidence.kit import Kit
from generator.evidence.names import collisions, slug
from generator.evidence.problems import Problem, Problems, Refused, listed, refusal, shown, suggestion
from generator.evidence.replies import ERROR_CHARACTERS
from generator.evidence.usage import read_usage

Row = dict[str, Any]  # formats.ATTEMPT; in a receipt, with its verdict
Manifest = dict[str, Any]

# Spelled out, because what `fromisoformat` accepts changes with Python's version.
_TIMESTAMP = re.compile(r"[12]\d{3}-\d\d-\d\d[T ](?!24)\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d(:?\d\d)?)", re.ASCII)


class Rows(NamedTuple):
    """Attempt rows, with what is needed to say where one came from."""

    rows: list[Row]
    file: str
    lines: list[int] | None = None  # None in a receipt

    def place(self, index: int) -> str:
        return f"line {self.lines[index]}" if self.lines else f"attempts[{index}]"


def read_manifest(document: Any, mode: str, file: str, ignored: set[str] | None = None) -> Manifest:
    """The known part of a manifest. The other keys' names are added to `ignored`."""
    manifest: Manifest = shapes.known_part(
        document, formats.DEMO_MANIFEST if mode == DEMO else formats.MANIFEST, ignored
    )
    check_manifest(manifest, mode, file)
    return manifest


def check_manifest(manifest: Any, mode: str, file: str, place: str = "") -> None:
    shapes.require(manifest, formats.DEMO_MANIFEST if mode == DEMO else formats.MANIFEST, file, place)
    problems = Problems()
    if "started_at" in manifest and not _has_time_zone(manifest["started_at"]):
        cause = f"expected an ISO timestamp with a time zone, found {shown(manifest['started_at'])}"
        problems.add(file, "started_at", cause, "Write it like 2027-01-31T09:00:00+00:00.")
    ids = [configuration["id"] for configuration in manifest.get("configurations", [])]
    if mode == PAIRED and len(ids) != 2:
        cause = f"a paired run has exactly two configurations, found {len(ids)}"
        problems.add(file, "configurations", cause, f"For any other number, use --mode {formats.RECORDED}.")
    problems.extend(_unusable_ids(ids, file))
    problems.raise_any()


def read_rows(numbered: Iterable[tuple[int, Any]], mode: str, file: str, ignored: set[str] | None = None) -> Rows:
    """The known part of each row, with defaults filled in. The other keys' names are added to `ignored`."""
    problems = Problems()
    rows, lines = [], []
    defaults = {"attempt": 1} | ({"configuration_id": "demo", "repetition": 1} if mode == DEMO else {})
    for line, found in problems.gathered(numbered):
        try:
            row = defaults | clean_row(found, file, f"line {line}", ignored)
        except Refused as refused:
            problems.extend(refused.problems)
            continue
        for key in ("configuration_id", "repetition"):
            if key not in row:
                problems.add(file, f"line {line}", f"the key {shown(key)} is missing", f"{mode} needs it in each row.")
        rows.append(row)
        lines.append(line)
        if len(rows) > limits.ATTEMPTS:
            raise too_many_attempts(file)
    problems.raise_any()
    return Rows(rows, file, lines)


def clean_row(found: Any, file: str, place: str, ignored: set[str] | None = None) -> Row:
    row: Row = found
    if not shapes.fits(row, formats.ATTEMPT):
        if isinstance(row, dict):
            if ignored is not None:
                ignored.update(row.keys() - formats.ATTEMPT["properties"].keys())
            if isinstance(row.get("usage"), dict):
                usage = read_usage(row["usage"])
                if ignored is not None and usage.keys() <= {"cost"}:  # counts in a shape that we do not know
                    ignored.update(f"usage.{key}" for key in row["usage"].keys() - formats.USAGE["properties"].keys())
                row = row | {"usage": usage or None}
            if isinstance(row.get("error"), str):
                row = row | {"error": {"message": row["error"]}}
        row = shapes.known_part(row, formats.ATTEMPT)
        shapes.require(row, formats.ATTEMPT, file, place)
    if "error" in row:
        row["error"] = {k: v[:ERROR_CHARACTERS] if isinstance(v, str) else v for k, v in row["error"].items()}
    for key in ("repetition", "attempt"):
        if type(row.get(key)) is float:  # 1.0, as data frames write it
            row[key] = int(row[key])
    return row


def too_many_attempts(file: str) -> Refused:
    return refusal(file, "", f"the file exceeds the limit of {limits.ATTEMPTS:,} attempts", "Split the run.")


def check_rows(kit: Kit, mode: str, manifest: Manifest | None, source: Rows) -> list[str]:
    """Hold rows to the kit and the manifest, and return the configurations' IDs in order."""
    rows, file = source.rows, source.file
    if not rows:
        raise refusal(file, "", "there is no attempt", "A receipt needs at least one row.")
    problems = Problems()
    declared = {entry["id"]: entry for entry in (manifest or {}).get("configurations", [])}
    planned = (manifest or {}).get("repetitions", limits.ATTEMPTS)
    seen: dict[tuple[str, str, int, int], int] = {}
    for index, row in enumerate(rows):
        identity = (row["configuration_id"], row["case_id"], row["repetition"], row["attempt"])
        first = seen.setdefault(identity, index)
        if first != index:
            cause = f"a duplicate of {source.place(first)}: the same configuration, case, repetition and attempt"
            problems.add(file, source.place(index), cause, "Number a retry with `attempt`, a repeat with `repetition`.")
        if fault := _fault_in_row(row, kit, mode, declared, planned):
            problems.add(file, source.place(index), *fault)
    for (configuration, case, repetition, attempt), index in seen.items():
        if attempt > 1 and (configuration, case, repetition, attempt - 1) not in seen:
            cause = f"a gap in attempt numbers: attempt {attempt} has no attempt {attempt - 1} before it"
            problems.add(file, source.place(index), cause, "Include every attempt, the failed ones too.")
    present = dict.fromkeys(identity[0] for identity in seen)
    if absent := [name for name in declared if name not in present]:
        remedy = f"Keep these rows. Finish the run, or declare only what was run and use --mode {formats.RECORDED}."
        problems.add(file, "", f"the configuration {listed(absent)} has no attempt", remedy)
    if not declared:
        problems.extend(_unusable_ids(list(present), file))
    problems.raise_any()
    return list(declared or present)


def _fault_in_row(row: Row, kit: Kit, mode: str, declared: dict[str, Any], planned: int) -> tuple[str, str] | None:
    case_id, name, status = row["case_id"], row["configuration_id"], row.get("transport_status")
    if case_id not in kit.cases:
        return f"{kit.ref} has no case {shown(case_id)}", suggestion(case_id, kit.cases)
    if declared and name not in declared:
        return f"the manifest has no configuration {shown(name)}", suggestion(name, declared)
    if status is None and mode != DEMO:
        return 'the key "transport_status" is missing', "Record ok, timeout, error or cancelled."
    if status == "ok" and "output" not in row:
        return "transport_status is ok but there is no output", 'For an empty response, write "output": "".'
    if row["repetition"] > planned:
        return f"repetition {row['repetition']} is past the manifest's {planned}", "Correct `repetitions` or the row."
    if declared and ("model_id" in row or "route" in row):
        for key in ("model_id", "route"):
            if key in row and row[key] != (wanted := declared[name].get(key, row[key])):
                cause = f"expected the {key} of configuration {shown(name)}, {shown(wanted)}, found {shown(row[key])}"
                return cause, "Correct the row or the manifest. What the provider reported goes in `served_model`."
    return None


def _unusable_ids(ids: list[str], file: str) -> Iterator[Problem]:
    yield from collisions(((name, f"configuration {n}") for n, name in enumerate(ids, 1)), "configuration ID", file)
    for name in ids:
        if len(slug(name).encode()) > limits.NAME_BYTES:
            cause = f"the configuration ID {shown(name)} exceeds the limit of {limits.NAME_BYTES} bytes"
            yield Problem(file, "", cause, "Shorten it.")


def _has_time_zone(timestamp: str) -> bool:
    try:
        return bool(_TIMESTAMP.fullmatch(timestamp) and datetime.fromisoformat(timestamp))
    except ValueError:
        return False
