"""Telling from a file's content which tool wrote it, and reading it with that tool's reader."""

import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import jiter

from generator.evidence import limits
from generator.evidence.names import sha256
from generator.evidence.problems import Problems, Refused, refusal
from generator.evidence.records.values import Json
from generator.ingest.harnesses import allowlist
from generator.ingest.harnesses.inspect.log import unpack_eval
from generator.ingest.harnesses.log import Log, LogFile
from generator.ingest.harnesses.registry import FORMATS
from generator.ingest.tables import inputs
from generator.project import disk
from generator.providers.batches import read_documents
from generator.providers.lookup import dig, mapping_in

# Each kind of file that people hand in, with what it is called and what to do with it.
_KINDS = {name: (entry.description, f"Use `import {name}`.") for name, entry in FORMATS.items()} | {
    "summary": ("lm-eval's summary, which holds no outputs", "Give the samples_*.jsonl file beside it."),
    "requests": ("a batch's input, which holds no replies", "Give the batch's output file."),
    "table": ("a table of results", "Use `add`."),
    "attempts": ("attempt rows, which need no import", "Give it to `assert --outputs`."),
}
_GLANCE_BYTES = 64 * 1024
_START_BYTES = 4 * limits.MIB
_IN_AN_EVAL_LOG = {"header.json", "_journal/start.json"}


def format_of(path: Path) -> str | None:
    """The format of a harness's or provider's file, judged by its start. None for any other, such as a table."""
    if _is_eval_log(path):
        return "inspect"
    try:
        start = _start_of(path, _GLANCE_BYTES)
        has_whole_row = isinstance(start, list) and len(start) > 1
        kind = _kind_of(start if has_whole_row else _start_of(path, _START_BYTES))
    except ValueError:
        return None
    if kind == "requests":
        raise wrong_kind(str(path), kind, "provider")
    return {"summary": "lm-eval", "attempts": None}.get(kind or "", kind)


def _start_of(path: Path, size: int) -> Json:
    """The file's first JSON value, cut short after `size` bytes."""
    start = inputs.read_start(path, size)
    text = start.decode(json.detect_encoding(start), "ignore")
    return jiter.from_json(text.encode(), allow_inf_nan=True, partial_mode=True)


def _is_eval_log(path: Path) -> bool:
    """Whether a file is in Inspect's own format, which is a zip archive of many files."""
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


def _kind_of(document: Json) -> str | None:
    """Tell the kind of a file from its first JSON value, or return None.

    The kind is a harness's name, "summary" for lm-eval's totals, "attempts" for our own rows, or "requests" for a
    batch that has no replies yet.
    """
    first = mapping_in(dig(document, 0) if isinstance(document, list) else document)
    keys = first.keys()
    if keys >= {"results", "configs"} or "lm_eval_version" in keys:
        return "summary"
    if "case_id" in keys and ("transport_status" in keys or isinstance(first.get("output"), str)):
        return "attempts"
    if name := next((name for name, entry in FORMATS.items() if entry.reader.recognises(first)), None):
        return name
    has_request = any(isinstance(first.get(key), dict) for key in ("body", "params", "request"))
    is_unanswered = keys.isdisjoint({"response", "result", "error"})
    return "requests" if has_request and is_unanswered and not keys.isdisjoint({"custom_id", "key"}) else None


def wrong_kind(file: str, kind: str, expected: str) -> Refused:
    name, remedy = _KINDS[kind]
    return refusal(file, "", f"expected {_KINDS[expected][0]}, but this looks like {name}", remedy, "shape")


def read_logs(
    files: list[tuple[Path, str]], id_key: str | None, progress: Callable[[str], None], *, makes_kit: bool
) -> list[Log]:
    """Read each file in its given format. lm-eval's summary is skipped, since the reader of its samples finds it."""
    problems = Problems()
    logs, summaries = [], []
    digests: dict[str, Path] = {}
    for path, format_ in files:
        progress(f"Reading {path}")
        with problems.gathering():
            documents = _documents(path, format_, digests)
            first = next(documents, None)
            kind = _kind_of(first[1]) if first else None
            if first is None:  # a batch's error file is empty if nothing failed
                logs.append(Log(str(path), [], [], format_))
            elif (kind, format_) == ("summary", "lm-eval"):
                summaries.append(path)
            elif kind not in (None, format_):
                raise wrong_kind(str(path), str(kind), format_)
            else:
                log = FORMATS[format_].reader.read(LogFile(path, chain([first], documents), id_key, makes_kit))
                log.format = format_
                allowlist.screen(log)
                logs.append(log)
    problems.raise_any()
    if any(log.records for log in logs):
        return logs
    if summaries:
        raise wrong_kind(str(summaries[0]), "summary", "lm-eval")
    names = ", ".join(str(path) for path, _ in files)
    raise refusal(names, "", "there is nothing to import", "Give a file that holds results.", "missing")


def _documents(path: Path, format_: str, digests: dict[str, Path]) -> Iterator[tuple[str, Json]]:
    """Return each JSON value in a file with its position, and refuse a file that was already given.

    `digests` maps the hash of each file read so far to its path. This file is added to it.
    """
    file, is_eval = str(path), _is_eval_log(path)
    if is_eval and format_ != "inspect":
        raise wrong_kind(file, "inspect", format_)
    data = disk.read(path, limits.EVIDENCE_BYTES) if is_eval else inputs.read(path)
    if data.startswith(inputs.ZIP_MARK) and not is_eval:
        raise refusal(file, "", "this is a spreadsheet, not JSON", "Give it to `add`, which reads tables.", "syntax")
    digest = sha256(data)
    if digest in digests and data.strip():
        cause = f"this file is given twice: it has the same content as {digests[digest]}"
        raise refusal(file, "", cause, "Give it once. A copy is not another repetition.", "duplicate")
    digests[digest] = path
    return iter([("", unpack_eval(data, file))]) if is_eval else read_documents(data, file)
