"""From a raw reply to the value that the schema and the rules look at. Nothing is ever repaired."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from generator.evidence import jsontext, limits
from generator.evidence.formats import Conventions
from generator.evidence.records.attempts import ToolCall
from generator.evidence.records.kits import UnwrapStep
from generator.evidence.records.values import Json
from generator.evidence.scoring.equality import KeysCollide, in_nfc, is_plain_ascii, nfc
from generator.evidence.scoring.patterns import TooSlow, all_matches
from generator.evidence.scoring.unwrap import TEXT_STEPS, Bounds, ParseFailure, Unparsed, after_reasoning

# The JSON library's message decides only what a failure is called, and never a verdict.
_FAILURE_OF_COMPLAINT: tuple[tuple[str, ParseFailure], ...] = (
    ("duplicate key", "duplicate_key"),
    ("trailing characters", "trailing"),
    ("EOF", "cut_off"),
    ("out of range", "number"),
    ("recursion", "too_deep"),
    ("nesting", "too_deep"),
    ("surrogate", "broken_character"),
    ("hex escape", "broken_character"),
    ("unicode", "broken_character"),
)


class Pattern(NamedTuple):
    regex: re.Pattern[str]
    takes_first: bool
    trims: bool


class Inner(Struct, gc=False):
    """The text of a reply once any reasoning, code fence or surrounding prose is removed, and where it starts."""

    text: str
    start: int  # in the output, or in the arguments of the only tool call
    in_call: bool
    was_wrapped: bool  # in a fence or in prose


class Capture(Struct, gc=False):
    """The position of the text that a pattern captured for the field `key`, in the unwrapped and normalised reply."""

    key: str
    start: int
    end: int
    matches_differ: bool = False


class Marked(NamedTuple):
    """A whole reply, with the passages that the kit's patterns picked out as its answer, like the 5 in "Answer: 5"."""

    reply: str
    answers: Sequence[str] = ()  # the texts that are marked as the answer, in the reply's order


class Parsed(Struct, gc=False):
    value: Json
    inner: Inner | None = None  # None with `output: tool_calls`
    captures: Sequence[Capture] = ()
    matches_differ: bool = False
    is_bare_list: bool = False
    marked: Mapping[str, Marked] | None = None  # by key of the value

    @property
    def unwrapped(self) -> bool:
        return self.inner is not None and self.inner.was_wrapped


class Parser(Struct, frozen=True):
    """How one kit reads a reply."""

    output: str  # as in kit.yaml
    unwrap: Collection[UnwrapStep]
    patterns: Mapping[str, Sequence[Pattern]]  # by key of the value; with none, that key is the whole reply
    as_label: Mapping[str, Callable[[str], str]]  # for the keys whose labels the schema lists
    conventions: Conventions
    list_key: str | None = None  # the key that a reply stands for if it is a bare list
    file: str = "kit.yaml"  # where the patterns come from, for messages
    marked_keys: frozenset[str] = frozenset()  # the keys whose patterns only mark answers, and need not match

    def parse(self, output: str, tool_calls: Sequence[ToolCall] | None = None) -> Parsed:
        """Turn a reply into the value that the schema and the rules look at. Raises Unparsed."""
        if self.output == "tool_calls":
            if not tool_calls and "reasoning" in self.unwrap:
                after_reasoning(output)  # a reply that ends in mid-thought has not chosen to make no call
            return Parsed(self._parse_calls(tool_calls or ()))
        inner = self.inner(output, tool_calls)
        if self.output == "json":
            document = self._parse_json(inner.text)
            if self.list_key is not None and type(document) is list:
                return Parsed({self.list_key: document}, inner, is_bare_list=True)
            return Parsed(document, inner)
        text = self.normalised(inner.text)
        value, captures, matches_differ, marked = {}, [], False, {}
        for key, patterns in self.patterns.items():
            if key in self.marked_keys:
                places = self._marks(key, patterns, text)
                marked[key] = Marked(text.strip(), [text[start:end] for start, end in places])
                capture = Capture(key, *places[-1]) if places else self._capture(key, (), text)
            else:
                capture = self._capture(key, patterns, text)
            value[key] = self.read_text(key, text[capture.start : capture.end])
            captures.append(capture)
            matches_differ |= capture.matches_differ
        return Parsed(value, inner, captures, matches_differ, marked=marked or None)

    def inner(self, output: str, tool_calls: Sequence[ToolCall] | None) -> Inner:
        text, start, in_call, was_wrapped = output, 0, False, False
        if tool_calls and len(tool_calls) == 1 and "tool_call" in self.unwrap:
            text, in_call = tool_calls[0].arguments, True
        _refuse_too_long(text)
        for step, find in TEXT_STEPS.items():
            if step not in self.unwrap:
                continue
            begin, end = find(text)
            if step != "reasoning" and (text[:begin] + text[end:]).strip(" \t\r\n"):
                was_wrapped = True
            text, start = text[begin:end], start + begin
        return Inner(text, start, in_call, was_wrapped)

    def normalised(self, text: str) -> str:
        return nfc(text) if self.conventions.normalises else text

    def _parse_json(self, text: str) -> Json:
        data = text.encode("utf-8", "surrogatepass")
        try:
            value = jsontext.parse_strictly(data)
            return in_nfc(value) if self.conventions.normalises and not is_plain_ascii(data) else value
        except KeysCollide:
            raise Unparsed("duplicate_key") from None
        except ValueError as error:
            raise Unparsed(_name_failure(text, str(error))) from None

    def read_text(self, key: str, text: str) -> str:
        """Return the schema's label that a text captured for the field `key` equals, or else the text itself."""
        _refuse_broken(text)
        return self.as_label[key](text) if key in self.as_label else text

    def _capture(self, key: str, patterns: Sequence[Pattern], text: str) -> Capture:
        if not patterns:
            if not text.strip():
                raise Unparsed("empty")
            return Capture(key, *trimmed(text, (0, len(text))))
        for regex, takes_first, trims in patterns:
            if not (matches := self._matches(key, regex, text)):
                continue
            first, last = matches[0], matches[-1]
            chosen = first if takes_first else last
            if chosen[1] is not None:
                start, end = trimmed(text, chosen.span(1)) if trims else chosen.span(1)
                differ = first is not last and (first[1] or "").strip() != (last[1] or "").strip()
                return Capture(key, start, end, differ)
        raise Unparsed("no_match")

    def _marks(self, key: str, patterns: Sequence[Pattern], text: str) -> list[Bounds]:
        """Return the bounds of each answer that the patterns capture, in order. `match: first` gives only one."""
        places = []
        for regex, takes_first, _ in patterns:
            matches = self._matches(key, regex, text)[: 1 if takes_first else None]
            places += [trimmed(text, match.span(1)) for match in matches if match[1] is not None]
        return sorted(places)

    def _matches(self, key: str, regex: re.Pattern[str], text: str) -> list[re.Match[str]]:
        try:
            return all_matches(regex, text)
        except TooSlow as slow:
            remedy = "Take out what can match in many ways, such as a leading `.*` or a repeat inside a repeat."
            raise slow.refusal(self.file, f"extract.{key}", remedy) from None

    def _parse_calls(self, tool_calls: Sequence[ToolCall]) -> Json:
        _refuse_too_long("".join(call.name + call.arguments for call in tool_calls))
        calls = []
        for call in tool_calls:
            _refuse_broken(call.name)
            calls.append({"name": self.normalised(call.name), "arguments": self._parse_json(call.arguments)})
        return {"calls": calls}


def trimmed(text: str, bounds: Bounds) -> Bounds:
    """The bounds of a stretch of text without the white space at its ends."""
    start, end = bounds
    start = end - len(text[start:end].lstrip())
    return start, start + len(text[start:end].rstrip())


def _refuse_too_long(text: str) -> None:
    # No character takes more than four bytes.
    if 4 * len(text) > limits.OUTPUT_BYTES and len(text.encode("utf-8", "surrogatepass")) > limits.OUTPUT_BYTES:
        raise Unparsed("too_long")


def _refuse_broken(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Unparsed("broken_character") from None


def _name_failure(text: str, complaint: str) -> ParseFailure:
    start = text.lstrip()
    if not start:
        return "empty"
    if start.startswith("\ufeff"):
        return "bom"
    if not start.startswith(("{", "[")):
        return "fence" if "```" in start else "prose"
    return next((failure for words, failure in _FAILURE_OF_COMPLAINT if words in complaint), "invalid")
