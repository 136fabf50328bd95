"""A case's statement: its input, its expected answer and its rationale."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from msgspec import Struct, structs

from generator.evidence import jsontext
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.records.values import Json
from generator.language.language import Language
from generator.pages.views.cases.reasons import with_escapes
from generator.pages.views.common import EXCERPT_PARTS, excerpt
from generator.project.prompts import conversation_of
from generator.providers.lookup import dig, text_in

_LINE = 60  # characters
_MOST_LINES = 24  # a longer input scrolls in a box of its own
_OPTIONS = re.compile("(?i)option|choice")
_LETTERED = re.compile(r"\(?A[.):]\s")


class Member(Struct):
    """A name and its value, from a case's input or expected answer."""

    key: str
    is_json: bool
    text: str


class Turn(Struct):
    """One message of a conversation."""

    role: str
    members: list[Member]  # its content, with no key, and then whatever else it holds


class Statement(Struct):
    input_members: list[Member] | None  # None unless the input is an object
    input_text: str
    expected: list[Member]  # none where only a grader can say what is right
    rationale: str
    turns: Sequence[Turn] = ()
    tools: Sequence[Member] = ()
    options: Mapping[str, Sequence[str]] = {}  # of a multiple-choice question, under their key in the input
    whole: str = ""  # the link to a text file with all of it, if this is only its start

    @property
    def is_long(self) -> bool:
        members = [*(self.input_members or ()), *(member for turn in self.turns for member in turn.members)]
        text = "\n".join([self.input_text, *[member.text for member in members]])
        return len(text) // _LINE + text.count("\n") > _MOST_LINES


def statement_view(kit: Kit, case: Case, t: Language) -> Statement:
    expected, rationale = _expected(kit, case), t.english(case.rationale)
    if not isinstance(case.input, dict):
        text = case.input if isinstance(case.input, str) else jsontext.dumps(case.input)
        return Statement(None, text, expected, rationale)
    if not (conversation := conversation_of(kit, case)):
        options = _options(case)
        return Statement(_members(case.input, *options), "", expected, rationale, options=options)
    rest = _members(case.input, "messages", *(["tools"] if conversation.tools else []))
    turns = [_turn(message) for message in conversation.messages]
    return Statement(rest, "", expected, rationale, turns, tool_members(conversation.tools))


def statement_texts(statement: Statement) -> list[str]:
    """Return every text that a page shows of a case's input, expected answer and rationale."""
    texts = [statement.input_text]
    for turn in statement.turns:
        texts += [turn.role, *[text for member in turn.members for text in (member.key, member.text)]]
    for member in (*statement.tools, *(statement.input_members or ()), *statement.expected):
        texts += (member.key, member.text)
    for key, options in statement.options.items():
        texts += (key, *options)
    return [*texts, statement.rationale]


def searched_text(statement: Statement) -> str:
    """Return the text by which search finds a case. Field names and message roles are left out: every case has them."""
    turns = [member for turn in statement.turns for member in turn.members]
    members = (*turns, *statement.tools, *(statement.input_members or ()), *statement.expected)
    options = [option for listed in statement.options.values() for option in listed]
    return " ".join([statement.input_text, *[member.text for member in members], *options, statement.rationale])


def abridged_statement(statement: Statement, href: str) -> Statement:
    """Shorten a case's input, expected answer and rationale to fit on a page, and link to the whole text at `href`."""
    asked = statement_texts(structs.replace(statement, expected=[], rationale=""))
    expected = [
        Member(excerpt(member.key), True, excerpt(member.text)) for member in statement.expected[:EXCERPT_PARTS]
    ]
    return Statement(None, excerpt("\n".join(filter(None, asked))), expected, excerpt(statement.rationale), whole=href)


def tool_members(tools: Sequence[Json]) -> list[Member]:
    """Return a name and a text to show for each tool that a model is offered. The text is the tool's definition."""
    names = (text_in(dig(tool, "function", "name")) or text_in(dig(tool, "name")) or "" for tool in tools)
    return [Member(name, True, jsontext.dumps(tool)) for name, tool in zip(names, tools, strict=True)]


def _expected(kit: Kit, case: Case) -> list[Member]:
    members, with_checks = [], [field.name for field in kit.assertion_fields]
    scores = [field.name for field in kit.graded_fields if field.settings.range]
    for key, value in case.expected.items():
        listed = value if key in with_checks else [value]
        # `add` files a reference answer under a score's field, but it is no expected value of that score.
        label = "" if isinstance(value, str) and key in scores else key
        members += [Member(label, True, with_escapes(jsontext.dumps(item))) for item in listed]
    return members


def _options(case: Case) -> dict[str, list[str]]:
    """Return the lists of multiple-choice options in a case's input that should be lettered A, B, C, by field name.

    A list is left out if its options already start with letters, or if the expected answer is an option's number.
    """
    answers = [str(value) for value in case.expected.values()]
    return {
        key: value
        for key, value in case.input.items()
        if _OPTIONS.search(key)
        and isinstance(value, list)
        and 1 < len(value) <= len(ascii_uppercase)
        and all(isinstance(option, str) for option in value)
        and not _LETTERED.match(value[0])
        and not any(answer.isdecimal() and answer not in value for answer in answers)
    }


def _turn(message: Mapping[str, Json]) -> Turn:
    content = message.get("content")
    parts = content if isinstance(content, list) else [] if content is None else [content]
    texts = [_member("", part["text"] if _is_plain_text(part) else part) for part in parts]
    return Turn(message["role"], texts + _members(message, "role", "content"))


def _is_plain_text(part: Json) -> bool:
    return isinstance(part, dict) and part.keys() == {"type", "text"}


def _members(values: Mapping[str, Json], *left_out: str) -> list[Member]:
    return [_member(key, value) for key, value in values.items() if key not in left_out]


def _member(key: str, value: Json) -> Member:
    return Member(key, False, value) if isinstance(value, str) else Member(key, True, jsontext.dumps(value))
