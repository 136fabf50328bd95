"""Reads providers' files: the rows of a batch, or saved replies, each with its case ID."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.problems import Problems, shown
from generator.evidence.records.attempts import Observed
from generator.evidence.records.values import Json
from generator.providers.bodies import failure, read_body
from generator.providers.lookup import dig, id_in, text_in

_ROW_LISTS: tuple[tuple[str, ...], ...] = (
    ("results",),  # OpenRouter's batch object
    ("data",),  # a page of its results
    ("outputs",),  # Mistral
    ("metadata", "output", "inlinedResponses", "inlinedResponses"),  # Gemini
    ("response", "inlinedResponses", "inlinedResponses"),
    ("dest", "inlined_responses"),
)
_FINE_STATUSES = ("", "ok", "success", "succeeded", "completed")
_GIVE_OUTPUT_FILE = "Give a provider's output file: rows with `custom_id` and `response`, `result` or `error`."


class Reply(NamedTuple):
    case_id: str | None
    observed: Observed
    body: Json  # as the provider sent it, for facts about the run; never copied into a row
    batch: bool
    file: str
    place: str
    envelope: Json = None  # the row around the body
    job: Json = None  # the document that lists the row, if one does


def read_documents(data: bytes, file: str) -> Iterator[tuple[str, Json]]:
    """Yield (place, value) for each JSONL line, with a place like "line 3". A multi-line JSON file gives one value."""
    for line, document in jsontext.parse_documents(io.BytesIO(data), file):
        yield f"line {line}" if line else "", document


def listed_rows(place: str, rows: list[Json]) -> Iterator[tuple[str, Json]]:
    return ((f"{place}, row {number}".removeprefix(", "), row) for number, row in enumerate(rows, 1))


def read_replies(documents: Iterable[tuple[str, Json]], file: str, *, as_format_1: bool = False) -> Iterator[Reply]:
    problems = Problems()
    for place, document in problems.gathered(documents):
        rows = rows_listed_in(document)
        if rows is None and dig(document, "object") == "batch":
            remedy = "Give its output file, or fetch the batch again once it is complete."
            problems.add(file, place, "this batch object holds no results", remedy, "shape")
            continue
        job = document if rows is not None and isinstance(document, dict) else None
        for where, row in [(place, document)] if rows is None else listed_rows(place, rows):
            if observed := _observed_in(row, as_format_1):
                yield Reply(_case_id(row), observed, _body_of(row), _was_batched(row, job), file, where, row, job)
            else:  # a reply that we cannot read must not count as the provider's failure
                problems.add(file, where, _why_unreadable(row), _GIVE_OUTPUT_FILE, "shape")
    problems.raise_any()


def rows_listed_in(document: Json) -> list[Json] | None:
    """Return the rows that a JSON document lists, or None if the document is itself a single row."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or "custom_id" in document:
        return None
    return next((rows for path in _ROW_LISTS if isinstance(rows := dig(document, *path), list)), None)


def _observed_in(row: Json, as_format_1: bool) -> Observed | None:
    if not isinstance(row, dict):
        return None
    status = _http_status(row)
    if error := _error_of_envelope(row):
        return failure(error, None if status == 200 else status)
    if dig(row, "result", "type") not in (None, "succeeded"):
        return failure(dig(row, "result", "error"), dig(row, "result", "type"))
    if observed := read_body(_body_of(row), 200 if status is None else status, as_format_1=as_format_1):
        return observed
    if _is_empty_envelope(row):
        return failure("the response holds no reply", "no_reply")
    return None


def _is_envelope(row: dict[str, Json]) -> bool:
    return "response" in row or "result" in row


def _is_empty_envelope(row: dict[str, Json]) -> bool:
    if not _is_envelope(row):
        return False
    body = _body_of(row)
    if isinstance(body, str):
        return not body.strip()
    has_unknown_result = row.get("response") is None and row.get("result")
    return not body and not has_unknown_result


def _body_of(row: dict[str, Json]) -> Json:
    if not _is_envelope(row):
        return row
    response = row.get("response")
    if isinstance(response, dict) and ("body" in response or "status_code" in response):
        return response.get("body")
    return dig(row, "result", "message") or response


def _http_status(row: dict[str, Json]) -> Json:
    status = dig(row, "response", "status_code")
    return int(status) if isinstance(status, str) and re.fullmatch("[0-9]{1,3}", status) else status


def _error_of_envelope(row: dict[str, Json]) -> Json:
    if not _is_envelope(row):
        return None
    stated = text_in(row.get("status")) or ""  # Vertex states a failure here
    return row.get("error") or (None if stated.lower() in _FINE_STATUSES else stated)


def _was_batched(row: dict[str, Json], job: Json) -> bool:
    """Whether the row comes from a real batch. A wrapper made by hand must not get the batch discount."""
    return (
        job is not None
        or _http_status(row) is not None
        or dig(row, "result", "type") is not None
        or ("key" in row and _is_envelope(row))
        or "processed_time" in row
        or dig(_body_of(row), "usage", "service_tier") == "batch"
    )


def _why_unreadable(row: Json) -> str:
    if not isinstance(row, dict):
        return f"expected a provider's reply, found {shown(row)}"
    body = _body_of(row)
    if isinstance(body, dict):
        return f"not a reply in any known shape; its keys are {shown(list(body))}"
    return f"not a reply in any known shape; found {shown(body or row.get('result'))}"


def _case_id(row: dict[str, Json]) -> str | None:
    holders = (row, row.get("metadata"), dig(row, "request", "labels"))
    ids = (id_in(dig(holder, key)) for holder in holders for key in ("custom_id", "key", "case_id"))
    return next(filter(None, ids), None)
