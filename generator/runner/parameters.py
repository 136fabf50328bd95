"""A configuration's request parameters: the defaults, then the profile's, then the command line's."""

import re

from generator.evidence.kits.kit import Kit
from generator.evidence.kits.prompts import Profile, conversation_in
from generator.evidence.names import sha256
from generator.evidence.problems import suggestion
from generator.evidence.records.values import Json
from generator.runner.order import Entrant, WrongOrder

CAP_KEYS = ("max_tokens", "max_completion_tokens")
_DEFAULT_KEYS = ("temperature", "max_tokens", "response_format", "session_id")


def parameters_of(kit: Kit, profile: Profile, entrant: Entrant, provider: str | None) -> dict[str, Json]:
    parameters: dict[str, Json] = {"temperature": 0}
    if kit.conventions.token_cap:
        parameters["max_tokens"] = kit.conventions.token_cap
    # A reply that is held to a schema leaves many models no way to call a tool.
    if kit.settings.output == "json" and not _offers_tools(kit, profile, entrant):
        schema = {"name": re.sub("[^A-Za-z0-9_-]", "_", kit.name)[:64], "strict": True, "schema": kit.schema.document}
        parameters["response_format"] = {"type": "json_schema", "json_schema": schema}
    if profile.cache and provider == "openrouter":
        # Without one, OpenRouter may send each case to another host, whose cache is cold.
        parameters["session_id"] = sha256(f"{profile.version} {entrant.id!a}".encode())[:32]
    if profile.tools:
        parameters["tools"] = profile.tools
    parameters = {key: value for key, value in (parameters | profile.parameters).items() if value is not None}
    parameters |= entrant.parameters
    for key in entrant.omitted:
        if key not in parameters and key not in _DEFAULT_KEYS:
            raise WrongOrder(f"--omit {key}: no such parameter is sent. {suggestion(key, parameters)}")
    return {key: value for key, value in parameters.items() if key not in entrant.omitted}


def _offers_tools(kit: Kit, profile: Profile, entrant: Entrant) -> bool:
    if not kit.conventions.has_conversations:
        return False
    conversations = (conversation_in(case.input) for case in kit.cases.values())
    return bool(profile.tools or entrant.parameters.get("tools")) or any(own and own.tools for own in conversations)
