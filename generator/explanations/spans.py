"""Where the parts of a parsed value stand in the raw reply, for marking them."""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct

from generator.evidence.pointers import Steps
from generator.evidence.records.attempts import ToolCall
from generator.evidence.scoring.parser import Inner, Parsed, Parser, trimmed
from generator.evidence.scoring.unwrap import Bounds

_NO_SEPARATOR = re.compile(r"[^\s,:]")
_DECODE = json.JSONDecoder().raw_decode


class Span(Struct, frozen=True, order=True, gc=False):
    start: int
    end: int
    call: int | None = None  # the index of the tool call in whose arguments it lies; None for the output


def span_of(inner: Inner, bounds: Bounds) -> Span:
    """Convert bounds in the unwrapped text to a span of the raw reply."""
    return Span(inner.start + bounds[0], inner.start + bounds[1], 0 if inner.in_call else None)


def whole_span(inner: Inner) -> Span:
    return span_of(inner, trimmed(inner.text, (0, len(inner.text))))


def judged_spans(parser: Parser, parsed: Parsed, tool_calls: Sequence[ToolCall]) -> dict[Steps, Span]:
    """The stretches of the reply that the parser read, each by the path that it has in the value."""
    spans: dict[Steps, Span] = {}
    if not (inner := parsed.inner):
        for index, call in enumerate(tool_calls):
            spans["calls", str(index), "arguments"] = Span(*trimmed(call.arguments, (0, len(call.arguments))), index)
    elif parser.output == "json":
        spans[(parser.list_key,) if parsed.is_bare_list and parser.list_key is not None else ()] = whole_span(inner)
    else:
        is_as_read = parser.normalised(inner.text) == inner.text
        for capture in parsed.captures:
            bounds = capture.start, capture.end
            spans[(capture.key,)] = span_of(inner, bounds if is_as_read else _before_normalising(parser, inner, bounds))
    return spans


def _before_normalising(parser: Parser, inner: Inner, bounds: Bounds) -> Bounds:
    def normalised_length(length: int) -> int:
        return len(parser.normalised(inner.text[:length]))

    lengths = range(len(inner.text) + 1)
    start, end = (bisect_right(lengths, offset, key=normalised_length) - 1 for offset in bounds)
    return start, end


class Locator:
    """Finds paths in one reply that the parser could read. Each object or list is scanned only once."""

    def __init__(self, parser: Parser, judged: dict[Steps, Span], output: str, tool_calls: Sequence[ToolCall]) -> None:
        self._parser = parser
        self._roots = judged
        self._output = output
        self._calls = tool_calls
        self._members: dict[Span, dict[str, tuple[Span, Span]]] = {}

    def find(self, path: Steps) -> Span | None:
        """The span of the value at a path, with its key if it has one. None if the reply has nothing there."""
        if self._parser.output == "text":
            return self._roots.get(path)
        depth = len(next(iter(self._roots), ()))  # all that was judged stands equally deep in the value
        marked = value = self._roots.get(path[:depth])
        for step in path[depth:]:
            if value is None:
                break
            marked, value = self._members_of(value).get(step, (None, None))
        return marked

    def _members_of(self, container: Span) -> dict[str, tuple[Span, Span]]:
        """The span of each member with its key, and of its value alone, by key or index."""
        if container in self._members:
            return self._members[container]
        members = self._members[container] = {}
        call = container.call
        text = self._output if call is None else self._calls[call].arguments
        if text[container.start] not in "{[":
            return members
        position = _skip(text, container.start + 1)
        while text[position] not in "}]":
            start, name = position, str(len(members))
            if text[container.start] == "{":
                name, position = _DECODE(text, position)
                position = _skip(text, position)
            end = _DECODE(text, position)[1]
            members[self._parser.normalised(name)] = Span(start, end, call), Span(position, end, call)
            position = _skip(text, end)
        return members


def _skip(text: str, position: int) -> int:
    """The position of the next key, value or closing bracket."""
    match = _NO_SEPARATOR.search(text, position)
    return match.start() if match else position
