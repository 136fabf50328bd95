"""Retrieved passages and chat messages, in the shapes that providers and frameworks give them.

Only known keys are read, at every depth, since the others hold IDs, headers, file paths and signatures.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from generator.evidence import jsontext
from generator.evidence.problems import refusal, shown
from generator.evidence.records.attempts import Message, Role, ToolCall
from generator.evidence.records.values import Json
from generator.providers.bodies import answer_text, tool_calls_in
from generator.providers.lookup import dig, either_spelling, id_in, mapping_in, objects_in, text_in

_Item = TypeVar("_Item")

_PASSAGE_KEYS = ("page_content", "text", "content", "context")
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "function_call", "reasoning"), "assistant"),
    **dict.fromkeys(("tool", "function", "function_call_output"), "tool"),
}
_MEDIA = ("image", "image_url", "input_image", "audio", "input_audio", "video", "document", "file", "input_file")
_TEXTS = ("text", "input_text", "output_text")


def read_cell(read: Callable[[Json], list[_Item]], cell: Json, file: str, place: str) -> list[_Item] | None:
    """Read a table's cell with `passages_in` or `messages_in`. A blank cell gives None."""
    if cell is None or cell == "":
        return None
    try:
        return read(_spelled_list(cell) if isinstance(cell, str) else cell)
    except ValueError as error:
        raise refusal(file, place, str(error), "Correct it, or leave it out.", "shape") from None


def _spelled_list(text: str) -> Json:
    """Parse a text that holds a list, written as JSON or as Python prints it. Return any other text unchanged."""
    if text.startswith(('["', "['", "[{", "[]", "[\n", "[ ")):
        with suppress(ValueError):
            return jsontext.parse_strictly(jsontext.encode(text))
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            # Python would join the items of NumPy's ['a' 'b'] into one.
            if repr(items := ast.literal_eval(text)) == text:
                return jsontext.plain(items)
    return text


def passages_in(value: Json) -> list[str]:
    """One passage or a list of them. Of a document that is an object, only the text is taken. Raises ValueError."""
    passages = []
    for item in value if isinstance(value, list) else [value]:
        texts = [text for text in (item, *(dig(item, key) for key in _PASSAGE_KEYS)) if isinstance(text, str)]
        if not texts:
            raise ValueError(f"expected a passage's text, or an object with `text`, found {shown(item, 60)}")
        passages.append(texts[0])
    return passages


def messages_in(value: Json) -> list[Message]:
    """A list of chat messages. Reasoning is left out, as it is from a reply. Raises ValueError."""
    if not isinstance(value, list):
        raise ValueError(f"expected a list of chat messages, found {shown(value, 60)}")
    tools: dict[str | None, str] = {}  # by the ID of the call, which is all that some results give
    messages = [message for item in value for message in _messages(item, tools)]
    return [message for message in messages if message.content or message.tool_calls or message.role == "tool"]


def last_reply(messages: list[Message]) -> str:
    """Return the text of the last assistant message that has any, or "" if the assistant only called tools."""
    return next((found.content for found in reversed(messages) if found.role == "assistant" and found.content), "")


def _messages(item: Json, tools: dict[str | None, str]) -> Iterator[Message]:
    """Yield the messages in one entry of a transcript.

    There may be several, because Anthropic and Gemini put tools' results inside a user's message.
    """
    role = _ROLES.get(str(dig(item, "role") or dig(item, "type")))
    if role is None:
        raise ValueError(f"expected a message whose `role` is system, user, assistant or tool, found {shown(item, 60)}")
    item = mapping_in(item.get("data")) or item  # LangChain's `messages_to_dict` wraps each message
    if role == "tool":
        yield _result(item, tools)
        return
    content = item.get("content") or item.get("parts")
    for part in objects_in(content):
        if result := part if part.get("type") == "tool_result" else either_spelling(part, "function_response"):
            yield _result(mapping_in(result), tools)
    calls = []
    for stated in objects_in(item.get("tool_calls")) or [*objects_in(content), item]:
        for call in tool_calls_in([stated]) or (_bare_call(stated) if item.get("tool_calls") else []):
            tools[id_in(stated.get("call_id") or stated.get("id"))] = call.name
            calls.append(call)
    yield Message(role, _text(content) or text_in(item.get("refusal")) or "", calls or None)


def _bare_call(stated: dict[str, Json]) -> list[ToolCall]:
    """Read a tool call that has no provider's wrapper. Inspect gives the tool's name as `function`."""
    return tool_calls_in([{"function": {"name": stated.get("function")} | stated}])


def _result(item: dict[str, Json], tools: dict[str | None, str]) -> Message:
    call_id = id_in(item.get("tool_call_id") or item.get("tool_use_id") or item.get("call_id"))
    name = (call_id and tools.get(call_id)) or text_in(item.get("name")) or text_in(item.get("function"))
    value = next((item[key] for key in ("content", "output", "response") if item.get(key) is not None), "")
    has_parts = any(part.get("type") in (*_TEXTS, *_MEDIA) for part in objects_in(value))
    text = _text(value) if has_parts or isinstance(value, str) else jsontext.dumps(value)
    return Message("tool", text or text_in(dig(item, "error", "message")) or "", name=name)


def _text(content: Json) -> str:
    return "\n".join(filter(None, map(_text_of_part, content if isinstance(content, list) else [content])))


def _text_of_part(part: Json) -> str:
    if (kind := dig(part, "type")) in _MEDIA:
        return f"[{kind}, not shown here]"
    if kind == "input_text":
        return text_in(part.get("text")) or ""
    return part if isinstance(part, str) else answer_text([part])
