"""Telling from a file's content which tool wrote it."""

import json
import zipfile
from contextlib import suppress
from pathlib import Path

import jiter

from generator.evidence import limits
from generator.evidence.problems import Refused, refusal
from generator.evidence.records.values import Json
from generator.ingest.tables import inputs
from generator.project import disk
from generator.providers.batches import rows_listed_in
from generator.providers.lookup import dig, either_spelling, mapping_in

# What each kind of file is called, and what to do with it.
_KINDS = {
    "provider": ("a provider's replies", "Use `import provider`."),
    "promptfoo": ("promptfoo's results", "Use `import promptfoo`."),
    "inspect": ("an Inspect log", "Use `import inspect`."),
    "lm-eval": ("lm-eval's samples", "Use `import lm-eval`."),
    "summary": ("lm-eval's summary, which holds no outputs", "Give the samples_*.jsonl file beside it."),
    "requests": ("a batch's input, which holds no replies", "Give the batch's output file."),
    "table": ("a table of results", "Use `add`."),
    "attempts": ("attempt rows, which need no import", "Give it to `assert --outputs`."),
}
_GLANCE_BYTES = 64 * 1024
_START_BYTES = 4 * limits.MIB
_IN_AN_EVAL_LOG = {"header.json", "_journal/start.json"}


def format_of(path: Path) -> str | None:
    """None for a file that no harness or provider wrote, such as a table. Only its start is read."""
    if is_eval_log(path):
        return "inspect"
    try:
        start = _start_of(path, _GLANCE_BYTES)
        has_whole_row = isinstance(start, list) and len(start) > 1
        kind = kind_of(start if has_whole_row else _start_of(path, _START_BYTES))
    except ValueError:
        return None
    if kind == "requests":
        raise wrong_kind(str(path), kind, "provider")
    return {"summary": "lm-eval", "attempts": None}.get(kind or "", kind)


def _start_of(path: Path, size: int) -> Json:
    """As much of the file's first JSON value as so many bytes hold."""
    start = inputs.read_start(path, size)
    text = start.decode(json.detect_encoding(start), "ignore")
    return jiter.from_json(text.encode(), allow_inf_nan=True, partial_mode=True)


def is_eval_log(path: Path) -> bool:
    """Inspect's own format is a zip archive of many files."""
    with disk.opened(path, limits.EVIDENCE_BYTES) as stream:
        if stream.read(len(inputs.ZIP_MARK)) != inputs.ZIP_MARK:
            return False
        entries = []
        with suppress(zipfile.BadZipFile, NotImplementedError):
            entries = zipfile.ZipFile(stream).infolist()
    if path.suffix != ".eval" and _IN_AN_EVAL_LOG.isdisjoint(entry.filename for entry in entries):
        return False
    if sum(entry.file_size for entry in entries) > limits.EVIDENCE_BYTES:
        raise inputs.too_large(str(path), limits.EVIDENCE_BYTES)
    return True


def kind_of(document: Json) -> str | None:
    """By marks that a table of somebody's own would not have. `document` is the file's first."""
    first = mapping_in(dig(document, 0) if isinstance(document, list) else document)
    keys, results = first.keys(), mapping_in(first.get("results"))
    signs = {
        "promptfoo": isinstance(results.get("results"), list)
        or not keys.isdisjoint({"evalId", "testCase", "promptIdx"}),
        "inspect": isinstance(first.get("eval"), dict) and not keys.isdisjoint({"version", "status", "samples"}),
        "lm-eval": "resps" in keys,
        "summary": keys >= {"results", "configs"} or "lm_eval_version" in keys,
        "attempts": "case_id" in keys and ("transport_status" in keys or isinstance(first.get("output"), str)),
        "provider": first.get("object") == "batch" or _is_reply(first) or _is_reply(dig(rows_listed_in(first), 0)),
        "requests": not keys.isdisjoint({"custom_id", "key"})
        and any(isinstance(first.get(key), dict) for key in ("body", "params", "request"))
        and keys.isdisjoint({"response", "result", "error"}),
    }
    return next((kind for kind, found in signs.items() if found), None)


def wrong_kind(file: str, kind: str, expected: str) -> Refused:
    name, remedy = _KINDS[kind]
    return refusal(file, "", f"expected {_KINDS[expected][0]}, but this looks like {name}", remedy, "shape")


def _is_reply(row: Json) -> bool:
    if _is_body(row) or dig(row, "response", "status_code") is not None or _is_body(dig(row, "result", "message")):
        return True
    has_id = dig(row, "custom_id") or dig(row, "key") or dig(row, "metadata", "key") or dig(row, "processed_time")
    if not has_id:
        return False
    response = row.get("response")
    has_failed = isinstance(row.get("error"), dict) or dig(row, "result", "type") in ("errored", "canceled", "expired")
    return has_failed or _is_body(response) or _is_body(dig(response, "body"))


def _is_body(body: Json) -> bool:
    return (
        dig(body, "object") in ("chat.completion", "text_completion", "response")
        or isinstance(dig(body, "choices", 0, "message"), dict)
        or (dig(body, "type") == "message" and "stop_reason" in body)
        or either_spelling(dig(body, "candidates", 0), "finish_reason") is not None
        or isinstance(either_spelling(body, "prompt_feedback"), dict)
    )
