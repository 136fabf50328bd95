"""Prompt profiles: the files in a kit's prompts/ that say how to turn a case into a prompt.

A prompt is rendered from the case's input alone, so the expected answer cannot reach a model.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.formats import Conventions, Feature, too_new
from generator.evidence.kits.cases import Case
from generator.evidence.kits.kit import Kit
from generator.evidence.names import digest_of_files
from generator.evidence.problems import Problems, Refused, listed, refusal, shown, suggestion
from generator.evidence.records.decoder import read_as
from generator.evidence.records.values import Json, Record, RelativePath, Text
from generator.evidence.yamltext import decode_prose, parse_yaml

_PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")
_NOT_PARAMETERS = ("messages", "model", "n", "stream", "tools")


class PromptPart(Record):
    include: RelativePath | None = None
    text: Text | None = None


class PromptSettings(Record):
    user: Text | None = None  # not needed where every case is a conversation
    system: str | list[PromptPart] = []
    cache: bool = False
    parameters: dict[str, Json] = {}
    tools: list[dict[str, Json]] = []


class Conversation(NamedTuple):
    """Messages and tools, as a chat API takes them."""

    messages: list[dict[str, Json]]
    tools: list[Json]


class Profile(NamedTuple):
    name: str
    system: list[str]
    user: str
    cache: bool
    files: list[str]  # from the kit's folder
    version: str
    parameters: dict[str, Json]
    tools: list[Json]
    conventions: Conventions

    def user_message(self, case_input: Json) -> str:
        values = _variables(case_input)
        return _PLACEHOLDER.sub(lambda match: _as_text(values[match[1].strip()]), self.user)

    def conversation(self, case_input: Json) -> Conversation:
        """The messages and tools that follow the system prompt. A case's own tools replace the profile's."""
        if own := self._own_conversation(case_input):
            return Conversation(own.messages, own.tools or self.tools)
        return Conversation([{"role": "user", "content": self.user_message(case_input)}], self.tools)

    def check_against(self, cases: Iterable[Case], file: str) -> None:
        """Refuse a `{{ placeholder }}` that a case cannot fill, or one in the system prompt, where none is filled."""
        wanted, in_system = _placeholders(self.user), _placeholders("\n".join(self.system))
        for case in cases:
            variables = _variables(case.input)
            if unfilled := sorted(in_system & variables.keys()):
                cause = (
                    f"the model would be sent {{{{ {unfilled[0]} }}}} as it stands, because only `user` is filled in"
                )
                raise refusal(file, "system", cause, "Move the placeholder to `user`.")
            if self._own_conversation(case.input):
                continue
            if not self.user:
                raise refusal(file, "", 'the key "user" is missing', 'Add it, like `user: "{{ input }}"`.', "shape")
            if not wanted:
                remedy = "Add {{ input }}, or {{ KEY }} for a key."
                raise refusal(file, "user", "every case would get the same prompt", remedy)
            if unknown := sorted(wanted - variables.keys()):
                cause = f"the input of case {shown(case.id)} has no {shown(unknown[0])}"
                raise refusal(file, "user", cause, suggestion(unknown[0], variables), "missing")

    def _own_conversation(self, case_input: Json) -> Conversation | None:
        return conversation_in(case_input) if self.conventions.has_conversations else None


def profiles_of(kit: Kit, checked_against: Collection[Case] = ()) -> dict[str, Profile]:
    """Return a dict from name to prompt profile. Refuse a profile that cannot be filled from the given cases."""
    problems, profiles = Problems(), {}
    for path in sorted(kit.files):
        if match := re.fullmatch(r"prompts/([^/]+)\.yaml", path):
            with problems.gathering():
                profiles[match[1]] = read_profile(match[1], kit.files, kit.folder, checked_against, kit.conventions)
    problems.raise_any()
    return profiles


def conversation_of(kit: Kit, case: Case) -> Conversation | None:
    """Return a case's chat messages and tools, or None if its input is not a conversation."""
    return conversation_in(case.input) if kit.conventions.has_conversations else None


def conversation_in(case_input: Json) -> Conversation | None:
    """The conversation in an input whose `messages` are objects that each have a `role`, or else None."""
    messages = case_input.get("messages") if isinstance(case_input, dict) else None
    if not isinstance(messages, list) or not messages:
        return None
    if not all(isinstance(message, dict) and isinstance(message.get("role"), str) for message in messages):
        return None
    tools = case_input.get("tools")
    return Conversation(messages, tools if isinstance(tools, list) else [])


def read_profile(
    name: str, files: Mapping[str, bytes], folder: str, cases: Iterable[Case], conventions: Conventions
) -> Profile:
    own = f"prompts/{name}.yaml"
    file = f"{folder}/{own}"
    stated = _read_settings(decode_prose(files[own], file), file, conventions)
    system, used = [], [own]
    for part in [PromptPart(text=stated.system)] if isinstance(stated.system, str) else stated.system:
        if (part.text is None) == (part.include is None):
            raise refusal(file, "system", "a part has either `text` or `include`", "Give each part one key.", "shape")
        if part.text is not None:
            system.append(part.text)
        elif (include := f"prompts/{part.include}") in files:
            system.append(decode_prose(files[include], f"{folder}/{include}"))
            used.append(include)
        else:
            remedy = "An include names a file in prompts/."
            raise refusal(file, "system", f"there is no file {include}", remedy, "missing")
    version = digest_of_files({path.removeprefix("prompts/"): files[path] for path in used})
    user, tools = stated.user or "", list(stated.tools)
    profile = Profile(name, system, user, stated.cache, used, version, stated.parameters, tools, conventions)
    profile.check_against(cases, file)
    return profile


def _read_settings(text: str, file: str, conventions: Conventions) -> PromptSettings:
    settings = read_as(PromptSettings, parse_yaml(text, file), file)
    if not settings.parameters and not settings.tools:
        return settings
    key = "parameters" if settings.parameters else "tools"
    if problems := list(too_new([Feature(2, key, f"`{key}`")], conventions.format, file)):
        raise Refused(problems)
    if reserved := [key for key in _NOT_PARAMETERS if key in settings.parameters]:
        remedy = "Remove it. `run` names the model and writes the messages, and `tools` is a key of the profile."
        raise refusal(file, "parameters", f"{listed(reserved)} cannot be a parameter", remedy, "shape")
    # A provider needs `temperature: 0.7` as a number, where the rest of a kit keeps such values as text.
    with_numbers = parse_yaml(text, file, decimals=True)
    settings.parameters = with_numbers.get("parameters", {})
    settings.tools = with_numbers.get("tools", [])
    return settings


def _placeholders(text: str) -> set[str]:
    return {name.strip() for name in _PLACEHOLDER.findall(text)}


def _variables(case_input: Json) -> dict[str, Json]:
    return {"input": case_input} | (case_input if isinstance(case_input, dict) else {})


def _as_text(value: Json) -> str:
    return value if isinstance(value, str) else jsontext.dumps(value)
