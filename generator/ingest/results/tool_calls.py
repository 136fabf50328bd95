"""Replies in a table that are tool calls, for a kit that judges those."""

from contextlib import suppress

from generator.evidence import jsontext
from generator.evidence.records.attempts import Attempt, ToolCall
from generator.evidence.records.values import Json
from generator.providers.bodies import answer_text, read_body, tool_calls_in
from generator.providers.lookup import dig

_SPELLED = "The sheet spells tool calls as JSON, which cannot be told from a model's text."


def take_calls(attempt: Attempt, reply: Json, is_sheet: bool) -> bool:
    """Whether the reply was a call, a list of them, a message or a provider's reply.

    Outside a sheet, JSON in a text is only text.
    """
    if is_sheet:
        with suppress(ValueError):
            reply = jsontext.parse_strictly(jsontext.encode(reply))
    if (body := read_body(reply)) and body.transport_status == "ok":
        attempt.output, attempt.tool_calls = body.output, body.tool_calls
    elif (calls := _calls_in(reply)) or reply == [] or dig(reply, "role") == "assistant":
        attempt.output, attempt.tool_calls = answer_text(dig(reply, "content")), calls or None
    else:
        return False
    attempt.altered = _SPELLED if is_sheet else None
    return True


def _calls_in(reply: Json) -> list[ToolCall]:
    holders = (reply, dig(reply, "tool_calls"), dig(reply, "calls"), dig(reply, "content"))
    items = next((holder for holder in holders if isinstance(holder, list)), [reply])
    # A call with no provider's wrapper is only a name and arguments.
    return tool_calls_in([item if dig(item, "arguments") is None else {"function": item} for item in items])
