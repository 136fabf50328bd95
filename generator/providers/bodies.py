"""Reads the body of one reply, in any provider's shape, into what an attempt records.

A kit's controls may be provider files, so a change to how a body is read can fail a released kit's self-test.
"""

import re

from msgspec.structs import replace

from generator.evidence import jsontext
from generator.evidence.records.attempts import ERROR_CHARACTERS, Observed, ToolCall, TransportError, TransportStatus
from generator.evidence.records.values import Json
from generator.providers import secrets
from generator.providers.lookup import dig, either_spelling, objects_in, text_in
from generator.providers.usage import if_credible, read_usage

_STATUS_OF_CODE: dict[str, TransportStatus] = {
    "408": "timeout",
    "504": "timeout",
    "timeout": "timeout",
    "request_timeout": "timeout",
    "batch_expired": "timeout",
    "expired": "timeout",
    "batch_cancelled": "cancelled",
    "canceled": "cancelled",
    "cancelled": "cancelled",
}
_BODY_OR_TRACEBACK = re.compile(r"""[\r\n]|\[?\{\s*(?:["'\\]|$)|<!|<html|Traceback \(""", re.IGNORECASE)
# The calls that a model asks its caller to make. Tools that the provider runs itself, like a web search, are left out.
_CALL_TYPES = ("function", "custom", "function_call", "custom_tool_call", "tool_use")
_OUT_OF_TOKENS = "max_tokens or model output limit was reached"
_NORMAL_STOPS = (None, "stop", "end_turn", "STOP", "completed")
_EMPTY = TransportError("no_reply", "the reply is empty, and no token was generated")


def read_body(body: Json, http_status: int = 200, *, as_format_1: bool = False) -> Observed | None:
    """Read the body of a provider's HTTP response as a reply or a failed request. None if its shape is unknown.

    `as_format_1` keeps two old behaviours: the Responses API's `commentary` messages are joined to the answer,
    and a wholly empty reply is not treated as a failed request.
    """
    if http_status != 200 or dig(body, "error"):
        error = dig(body, "error") or dig(body, 0, "error") or dig(body, "message")
        observed = failure(error, None if http_status == 200 else http_status)
    elif not isinstance(body, dict):
        return None
    elif "choices" in body:
        observed = _from_chat(dig(body, "choices", 0))
    elif body.get("object") == "response" or isinstance(body.get("output"), list):
        observed = _from_responses(body, as_format_1)
    elif body.get("type") == "message" or "stop_reason" in body:
        observed = _from_anthropic(body)
    elif "candidates" in body or either_spelling(body, "prompt_feedback"):
        observed = _from_gemini(body)
    else:
        return None
    usage = dig(body, "usage") or either_spelling(body, "usage_metadata")
    observed.usage = if_credible(read_usage(usage)) if isinstance(usage, dict) else None
    if _is_hollow(observed) and not as_format_1:
        observed = failure("the reply is empty, with no finish reason and no token", "no_reply")
    observed.served_model = text_in(dig(body, "model") or either_spelling(body, "model_version"))
    observed.provider = text_in(dig(body, "provider"))
    return observed


def completed(output: str, finish_reason: Json = None, refused: Json = None, calls: Json = None) -> Observed:
    """Build the record of a request that got a reply. Any tool calls are picked out of the list `calls`."""
    return Observed(
        transport_status="ok",
        output=output,
        tool_calls=tool_calls_in(calls) or None,
        finish_reason=text_in(finish_reason),
        refusal=text_in(refused) or (True if refused else None),
    )


def failure(error: Json, code: Json = None) -> Observed:
    """A failed request. Only a code and a short message are kept, because error bodies hold account IDs."""
    while isinstance(dig(error, "error"), dict):
        error = error["error"]
    stated = (dig(error, "code"), None if code == "errored" else code, dig(error, "type"), code)
    codes = [found for found in stated if type(found) is int or text_in(found)]
    statuses = [_STATUS_OF_CODE[str(found)] for found in codes if str(found) in _STATUS_OF_CODE]
    code = codes[0] if codes else None
    message = ": ".join(filter(None, [_message_of(error), _message_of(upstream_error(error))]))
    return Observed(
        transport_status=statuses[0] if statuses else "error",
        error=TransportError(_publishable(code) if isinstance(code, str) else code, _publishable(message)),
    )


def upstream_error(error: Json) -> Json:
    """The provider's own error. OpenRouter says only that the provider failed, and quotes this, often as JSON text."""
    quoted = jsontext.parsed_if_json(dig(error, "metadata", "raw"))
    return dig(quoted, "error") or dig(quoted, 0, "error") or quoted


def answer_text(content: Json) -> str:
    """The answer's text, without reasoning or tool calls."""
    if isinstance(content, str):
        return content
    parts = (part for part in objects_in(content) if part.get("type", "text") in ("text", "output_text"))
    return "".join(text_in(part.get("text")) or "" for part in parts if not part.get("thought"))


def tool_calls_in(items: Json) -> list[ToolCall]:
    """The calls among a chat message's `tool_calls`, a response's items, Anthropic's blocks or Gemini's parts."""
    calls = []
    for item in objects_in(items):
        call = item.get("function") or item.get("custom") or either_spelling(item, "function_call")
        if not isinstance(call, dict) and item.get("type") in _CALL_TYPES:
            call = item
        if name := text_in(dig(call, "name")):
            stated = [call[key] for key in ("arguments", "input", "args") if call.get(key) is not None]
            arguments = stated[0] if stated else {}  # Gemini leaves out `args` when there are none
            calls.append(ToolCall(name, arguments if isinstance(arguments, str) else jsontext.dumps(arguments)))
    return calls


def _is_hollow(reply: Observed) -> bool:
    """Whether a successful reply is wholly empty. Some gateways answer HTTP 200 although no model replied."""
    signs_of_a_model = (reply.output, reply.finish_reason, reply.tool_calls, reply.refusal)
    has_tokens = reply.usage and reply.usage.completion_tokens
    return reply.transport_status == "ok" and not any(signs_of_a_model) and not has_tokens


def _message_of(error: Json) -> str | None:
    return text_in(error) or text_in(dig(error, "message")) or text_in(dig(error, "error"))


def _publishable(message: str) -> str | None:
    """An error's first line, up to any body quoted in it, without the names of machines, accounts or keys."""
    head = _BODY_OR_TRACEBACK.split(message.lstrip()[: 2 * ERROR_CHARACTERS], maxsplit=1)[0]
    return secrets.without_private_parts(head).rstrip(" :-(")[:ERROR_CHARACTERS] or None


def _from_chat(choice: Json) -> Observed:
    if dig(choice, "error") or dig(choice, "finish_reason") == "error":
        return failure(dig(choice, "error"), "error")
    message = dig(choice, "message")
    content = dig(choice, "text") if message is None else dig(message, "content")
    if not isinstance(content, str | list | None) or (content is None and not isinstance(message, dict)):
        return failure("the reply holds no message", "no_reply")
    calls = dig(message, "tool_calls") or [message]  # the message itself may hold the older `function_call`
    return completed(answer_text(content), dig(choice, "finish_reason"), dig(message, "refusal"), calls)


def _from_responses(body: dict[str, Json], as_format_1: bool) -> Observed:
    status = body.get("status")
    if status in ("failed", "cancelled", "queued", "in_progress"):
        return failure(f"the response is {status}", status)
    answer, refused = "", None
    for item in objects_in(body.get("output")):
        if item.get("type") != "message":
            continue
        parts = objects_in(item.get("content"))
        if as_format_1 or item.get("phase") != "commentary":
            answer += answer_text(parts)
        for part in parts:
            if part.get("type") == "refusal":
                refused = refused or part.get("refusal") or True
    return completed(answer, dig(body, "incomplete_details", "reason") or status, refused, body.get("output"))


def _from_anthropic(body: dict[str, Json]) -> Observed:
    blocks, stop_reason = body.get("content"), body.get("stop_reason")
    return completed(answer_text(blocks), stop_reason, stop_reason == "refusal", blocks)


def _from_gemini(body: dict[str, Json]) -> Observed:
    if blocked := either_spelling(either_spelling(body, "prompt_feedback"), "block_reason"):
        return completed("", blocked, refused=True)
    candidate = dig(body, "candidates", 0)
    if candidate is None:
        return failure("the reply holds no candidate", "no_reply")
    parts = dig(candidate, "content", "parts")
    return completed(answer_text(parts), either_spelling(candidate, "finish_reason"), calls=parts)


def corrected(reply: Observed, *, without_usage_too: bool = False) -> Observed:
    """Correct a reply whose HTTP status is misleading, and return any other reply unchanged.

    OpenAI answers 400 when reasoning uses up the token limit, which is really a reply that was cut off. Some gateways
    answer 200 with no text and no tokens when their model is down, which is really a failed request.
    With `without_usage_too`, an empty reply with no token count is a failure too. Pass it only if you can retry.
    """
    if reply.error and _OUT_OF_TOKENS in (reply.error.message or ""):
        return replace(reply, transport_status="ok", output="", finish_reason="length", error=None)
    tokens = reply.usage.completion_tokens if reply.usage else None
    if _is_blank(reply) and (tokens == 0 or (tokens is None and without_usage_too)):
        return replace(reply, transport_status="error", output=None, finish_reason=None, error=_EMPTY)
    return reply


def _is_blank(reply: Observed) -> bool:
    has_content = (reply.output or "").strip() or reply.tool_calls or reply.refusal
    return reply.transport_status == "ok" and not has_content and reply.finish_reason in _NORMAL_STOPS
