"""The one reader of provider replies: a body, a batch row or a whole file in, the fields of an attempt row out."""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

from generator.evidence import jsontext
from generator.evidence.problems import Problems, refusal, shown
from generator.evidence.usage import dig, either_spelling, known, read_usage

Observed = dict[str, Any]  # the keys of an attempt row that say what came back

ERROR_CHARACTERS = 200
_STATUS_OF_CODE = {
    "408": "timeout",
    "504": "timeout",
    "request_timeout": "timeout",
    "batch_expired": "timeout",
    "expired": "timeout",
    "batch_cancelled": "cancelled",
    "canceled": "cancelled",
    "cancelled": "cancelled",
}
_ROW_LISTS: tuple[tuple[str, ...], ...] = (
    ("results",),  # OpenRouter's batch object
    ("data",),  # a page of its results
    ("outputs",),  # Mistral
    ("metadata", "output", "inlinedResponses", "inlinedResponses"),  # Gemini
    ("response", "inlinedResponses", "inlinedResponses"),
    ("dest", "inlined_responses"),
)


class Reply(NamedTuple):
    case_id: str | None
    observed: Observed
    body: Any  # as the provider sent it, for facts about the run; never copied into a row
    batch: bool
    file: str
    place: str


def read_file(data: bytes, file: str) -> Iterator[Reply]:
    """Replies from JSONL, or from one document that is a reply or lists them."""
    problems = Problems()
    for place, document in read_documents(data, file):
        lists = [document, *(dig(document, *path) for path in _ROW_LISTS)]
        rows = next((rows for rows in lists if isinstance(rows, list)), None)
        if dig(document, "object") == "batch" and rows is None:
            cause = "this batch object holds no results"
            raise refusal(file, place, cause, "Give its output file, or fetch the batch again once it is complete.")
        for where, row in [(place, document)] if rows is None else [(f"row {n}", r) for n, r in enumerate(rows, 1)]:
            with problems.gathering():
                yield _read_row(row, file, where)
    problems.raise_any()


def read_documents(data: bytes, file: str) -> Iterator[tuple[str, Any]]:
    """The lines of a JSONL file, or the whole file if it is one document over several lines."""
    first_line = next((line for line in io.BytesIO(data) if line.removeprefix(jsontext.BOM).strip()), b"")
    if first_line.rstrip().endswith((b"{", b"[", b",")):
        yield "", jsontext.parse_document(data, file, exact=False)
    else:
        for line, value in jsontext.parse_lines(io.BytesIO(data), file, exact=False):
            yield f"line {line}", value


def _read_row(row: Any, file: str, place: str) -> Reply:
    remedy = "Give a provider's output file: rows with `custom_id` and `response`, `result` or `error`."
    if not isinstance(row, dict):
        raise refusal(file, place, f"expected a provider's reply, found {shown(row)}", remedy)
    holders = (row, row.get("metadata"), dig(row, "request", "labels"))
    ids = (dig(holder, key) for holder in holders for key in ("custom_id", "key", "case_id"))
    case_id = next((str(found) for found in ids if isinstance(found, str | int)), None)
    response, result = row.get("response"), row.get("result")
    status = dig(response, "status_code")
    enveloped = "response" in row or "result" in row
    body = dig(result, "message") or dig(response, "body") or (response if enveloped else row)
    if enveloped and (error := row.get("error") or (isinstance(row.get("status"), str) and row["status"])):
        observed = failure(error, status)
    elif dig(result, "type") not in (None, "succeeded"):
        observed = failure(dig(result, "error"), dig(result, "type"))
    elif (read := read_body(body, status if isinstance(status, int) else 200)) is not None:
        observed = read
    elif enveloped:
        observed = failure("the response holds no reply", "no_reply")
    else:
        raise refusal(file, place, f"not a reply in any known shape; its keys are {shown(list(row))}", remedy)
    # `response.choices` with no status is a hand-made wrapper, which says nothing of how the request was sent.
    batch = status is not None or result is not None or (enveloped and dig(response, "choices") is None)
    return Reply(case_id, observed, body, batch, file, place)


def read_body(body: Any, http_status: int = 200) -> Observed | None:
    """What a reply body says, or None if it is in no known shape."""
    usage = dig(body, "usage") or either_spelling(body, "usage_metadata")
    model = dig(body, "model") or either_spelling(body, "model_version")
    if http_status != 200 or dig(body, "error"):
        observed = failure(dig(body, "error") or dig(body, "message"), None if http_status == 200 else http_status)
    elif not isinstance(body, dict):
        return None
    elif "choices" in body:
        observed = _chat(dig(body, "choices", 0))
    elif body.get("object") == "response" or isinstance(body.get("output"), list):
        observed = _responses(body)
    elif body.get("type") == "message" or "stop_reason" in body:
        observed = _completed(
            _joined(body.get("content")), body.get("stop_reason"), body.get("stop_reason") == "refusal"
        )
    elif "candidates" in body or either_spelling(body, "prompt_feedback"):
        observed = _gemini(body)
    else:
        return None
    return observed | known(
        usage=(read_usage(usage) or None) if isinstance(usage, dict) else None,
        served_model=_text(model),
        provider=_text(dig(body, "provider")),
    )


def failure(error: Any, code: Any = None) -> Observed:
    """A failed transport. Only a code and a short message are kept, for error bodies hold account IDs."""
    while isinstance(dig(error, "error"), dict):
        error = error["error"]
    codes = (dig(error, "code"), None if code == "errored" else code, dig(error, "type"), code)
    code = next((found for found in codes if type(found) in (int, str)), None)
    message = _text(error) or _text(dig(error, "message"))
    return {
        "transport_status": _STATUS_OF_CODE.get(str(code), "error"),
        "error": known(code=code, message=message and message[:ERROR_CHARACTERS]),
    }


def _chat(choice: Any) -> Observed:
    message = dig(choice, "message")
    if dig(choice, "error") or dig(choice, "finish_reason") == "error":
        return failure(dig(choice, "error"), "error")
    content = dig(choice, "text") if message is None else dig(message, "content")
    if not isinstance(content, str | list | None) or (content is None and not isinstance(message, dict)):
        return failure("the reply holds no message", "no_reply")
    return _completed(_joined(content), dig(choice, "finish_reason"), dig(message, "refusal"))


def _responses(body: dict[str, Any]) -> Observed:
    status = body.get("status")
    if status in ("failed", "cancelled", "queued", "in_progress"):
        return failure(f"the response is {status}", status)
    messages = [item for item in _items(body.get("output")) if item.get("type") == "message"]
    parts = [part for message in messages for part in _items(message.get("content"))]
    refused = next((part.get("refusal") or True for part in parts if part.get("type") == "refusal"), None)
    return _completed(_joined(parts), dig(body, "incomplete_details", "reason") or status, refused)


def _gemini(body: dict[str, Any]) -> Observed:
    candidate = dig(body, "candidates", 0)
    if blocked := either_spelling(either_spelling(body, "prompt_feedback"), "block_reason"):
        return _completed("", blocked, True)
    if candidate is None:
        return failure("the reply holds no candidate", "no_reply")
    return _completed(_joined(dig(candidate, "content", "parts")), either_spelling(candidate, "finish_reason"), None)


def _completed(output: str, finish_reason: Any, refused: Any) -> Observed:
    refusal_ = _text(refused) or (True if refused else None)
    return known(transport_status="ok", output=output, finish_reason=_text(finish_reason), refusal=refusal_)


def _joined(content: Any) -> str:
    """The answer's text, without reasoning or tool calls."""
    if isinstance(content, str):
        return content
    parts = (part for part in _items(content) if part.get("type", "text") in ("text", "output_text"))
    return "".join(_text(part.get("text")) or "" for part in parts if not part.get("thought"))


def _items(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) and value else None
