"""What a run asks of the models: the options given, the request for each answer, and the manifest that records them."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import httpx2
from msgspec.structs import replace

from generator import __version__
from generator.evidence import jsontext, limits
from generator.evidence.kits.kit import Kit
from generator.evidence.modes import Mode
from generator.evidence.names import sha256
from generator.evidence.problems import refusal, shown, suggestion
from generator.evidence.receipts.provenance import check_manifest
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Configuration, Manifest, Rates
from generator.evidence.records.values import Json
from generator.project.prompts import Profile, conversation_in, conversation_of, profiles_of, read_profile
from generator.providers import secrets
from generator.providers.prices import has_own_price, look_up_rates, provider_at
from generator.runner.gateway import KEY_SOURCES, Access, Gateway
from generator.runner.sender import Policy

_KEEP_GOING = "The run was told to record every failure, even those of an outage, and every reply that was cut off."


class ModelOptions(NamedTuple):
    """One model and its settings, as given on the command line."""

    id: str
    model_id: str
    parameters: dict[str, Json]  # these override the defaults
    omitted: list[str]
    rates: Rates | None
    note: str


class RunOptions(NamedTuple):
    kit: str
    mode: Mode
    models: list[ModelOptions]
    profile: str | None
    repetitions: int
    access: Access
    policy: Policy
    note: str | None
    run_id: str | None
    attempts: Path | None
    receipt: Path | None
    resume: bool


class UsageError(Exception):
    """A mistake on the command line that shows only once the kit is read."""


ORDERING = "interleaved: by case in the kit's order, then by repetition, then by model"
_USUAL_PROFILES = ("default", "short")
_BREAKPOINT_ROUTES = ("anthropic/", "google/")  # others cache by themselves, and may bill a breakpoint or refuse it


class Cell(NamedTuple):
    """One answer to ask for: a model, a case and a repetition. It has several attempts if its request is retried."""

    configuration_id: str
    case_id: str
    repetition: int

    @classmethod
    def of(cls, attempt: Attempt) -> "Cell":
        return cls(attempt.configuration_id, attempt.case_id, attempt.repetition)


class Plan(NamedTuple):
    kit: Kit
    profile: Profile
    configurations: dict[str, Configuration]
    repetitions: int

    @property
    def size(self) -> int:
        return len(self.kit.cases) * self.repetitions * len(self.configurations)

    def cells(self) -> Iterator[Cell]:
        for case_id in self.kit.cases:
            for repetition in range(1, self.repetitions + 1):
                for name in self.configurations:
                    yield Cell(name, case_id, repetition)

    def samples(self, cells: Iterable[Cell], configuration: str) -> list[Cell]:
        """Return one example from `cells` for each form of request that this model will be sent.

        The forms are a plain input, a conversation, and a conversation that defines its own tools.
        """
        first: dict[tuple[bool, bool], Cell] = {}
        for cell in cells:
            if cell.configuration_id == configuration:
                own = conversation_in(self.kit.cases[cell.case_id].input)
                first.setdefault((bool(own), bool(own and own.tools)), cell)
        return list(first.values())

    def request(self, cell: Cell) -> Json:
        configuration = self.configurations[cell.configuration_id]
        model = configuration.model_id or ""
        messages, tools = self.profile.conversation(self.kit.cases[cell.case_id].input)
        if system := "\n\n".join(part.strip("\n") for part in self.profile.system):
            marked = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
            content = marked if _sets_breakpoint(self.profile, model) else system
            messages = [{"role": "system", "content": content}, *messages]
        request = {"model": model, "messages": messages, **(configuration.parameters or {})}
        if tools != self.profile.tools:  # the case's own; the profile's are among the parameters
            request["tools"] = tools
        return request


def make_plan(kit: Kit, options: RunOptions, gateway: Gateway, now: datetime) -> Plan:
    profile = _choose_profile(kit, options.profile)
    configurations = {model.id: _configuration(kit, profile, model, gateway, now) for model in options.models}
    plan = Plan(kit, profile, configurations, options.repetitions)
    if plan.size > limits.ATTEMPTS:
        cause = f"{plan.size:,} requests exceed the limit of {limits.ATTEMPTS:,} attempts"
        raise refusal("--repetitions", "", cause, "Ask for fewer, or split the run.", "limit")
    return plan


def _choose_profile(kit: Kit, name: str | None) -> Profile:
    folder, profiles = f"{kit.folder}/prompts", profiles_of(kit)
    if not profiles and name is None and all(conversation_of(kit, case) for case in kit.cases.values()):
        return read_profile("none", {"prompts/none.yaml": b"{}"}, kit.folder, (), kit.conventions)
    if not profiles:
        remedy = 'Add default.yaml there, with `system: YOUR INSTRUCTIONS` and `user: "{{ input }}"`.'
        raise refusal(folder, "", "the kit has no prompt profile, so there is nothing to send", remedy, "missing")
    if name is None:
        usual = [found for found in _USUAL_PROFILES if found in profiles][:1] or list(profiles)
        if len(usual) > 1:
            cause = "--prompt-profile must say which profile to send"
            raise refusal(folder, "", cause, suggestion("", usual), "ambiguous")
        name = usual[0]
    if name not in profiles:
        cause = f"there is no prompt profile {shown(name)}"
        raise refusal(folder, "", cause, suggestion(name, profiles), "missing")
    return profiles[name]


def _configuration(kit: Kit, profile: Profile, model: ModelOptions, gateway: Gateway, now: datetime) -> Configuration:
    cached = "The system prompt ends in a cache breakpoint." if _sets_breakpoint(profile, model.model_id) else ""
    parameters = parameters_of(kit, profile, model, _provider(gateway))
    return configuration_of(model._replace(note=f"{model.note} {cached}".strip()), parameters, gateway, now)


def _provider(gateway: Gateway) -> str | None:
    return None if gateway.is_loopback else provider_at(gateway.route)


def configuration_of(model: ModelOptions, parameters: Json, gateway: Gateway, now: datetime) -> Configuration:
    rates: Rates | None
    if model.rates:
        rates = replace(model.rates, as_of=f"{now:%Y-%m-%d}")
    else:
        rates = None if has_own_price(parameters) else look_up_rates(model.model_id, _provider(gateway), now)
    return Configuration(
        id=model.id,
        model_id=model.model_id,
        route=gateway.route,
        sdk_version=f"evidence-generator {__version__}, httpx2 {httpx2.__version__}",
        parameters=jsontext.as_read_back(parameters),  # so that the manifest holds exactly what is sent
        rates=rates,
        notes=model.note or None,
    )


def _sets_breakpoint(profile: Profile, model: str) -> bool:
    return profile.cache and bool(profile.system) and model.lower().lstrip("~").startswith(_BREAKPOINT_ROUTES)


CAP_KEYS = ("max_tokens", "max_completion_tokens")
_DEFAULT_KEYS = ("temperature", "max_tokens", "response_format", "session_id")


def parameters_of(kit: Kit, profile: Profile, model: ModelOptions, provider: str | None) -> dict[str, Json]:
    """Return a model's request parameters: the defaults, overridden by the prompt profile, then by the command line."""
    parameters: dict[str, Json] = {"temperature": 0}
    if kit.conventions.token_cap:
        parameters["max_tokens"] = kit.conventions.token_cap
    # A reply that is held to a schema leaves many models no way to call a tool.
    if kit.settings.output == "json" and not _offers_tools(kit, profile, model):
        schema = {"name": re.sub("[^A-Za-z0-9_-]", "_", kit.name)[:64], "strict": True, "schema": kit.schema.document}
        parameters["response_format"] = {"type": "json_schema", "json_schema": schema}
    if profile.cache and provider == "openrouter":
        # Without one, OpenRouter may send each case to another host, whose cache is cold.
        parameters["session_id"] = sha256(f"{profile.version} {model.id!a}".encode())[:32]
    if profile.tools:
        parameters["tools"] = profile.tools
    parameters = {key: value for key, value in (parameters | profile.parameters).items() if value is not None}
    return overridden(parameters, model)


def overridden(defaults: dict[str, Json], model: ModelOptions) -> dict[str, Json]:
    parameters = defaults | model.parameters
    for key in model.omitted:
        if key not in parameters and key not in _DEFAULT_KEYS:
            raise UsageError(f"--omit {key}: no such parameter is sent. {suggestion(key, parameters)}")
    return {key: value for key, value in parameters.items() if key not in model.omitted}


def _offers_tools(kit: Kit, profile: Profile, model: ModelOptions) -> bool:
    if not kit.conventions.has_conversations:
        return False
    conversations = (conversation_in(case.input) for case in kit.cases.values())
    return bool(profile.tools or model.parameters.get("tools")) or any(own and own.tools for own in conversations)


def make_manifest(run_id: str, plan: Plan, options: RunOptions, now: datetime) -> Manifest:
    notes = [options.note, _KEEP_GOING if options.policy.keep_going else None]
    manifest = Manifest(
        run_id=run_id,
        started_at=now.isoformat(timespec="seconds"),
        kit_digest=plan.kit.digest,
        prompt_profile=plan.profile.name,
        prompt_version=plan.profile.version,
        repetitions=plan.repetitions,
        ordering=ORDERING,
        retry_policy=_retry_policy(options.policy.retries),
        concurrency=options.policy.concurrency,
        deadline_s=options.policy.deadline_s,
        requests_resent=0,
        notes=" ".join(filter(None, notes)).strip() or None,
        configurations=list(plan.configurations.values()),
    )
    check_manifest(manifest, options.mode, "the command line")
    return manifest


def _retry_policy(retries: int) -> str:
    times = {0: "not retried", 1: "retried once"}.get(retries, f"retried up to {retries} times")
    return (
        f"A request that failed (a server error, a timeout, an empty reply) is {times}, and is sent again if the run "
        "is resumed. Each try is an attempt. A model's answer is never retried. A request that was turned away "
        "(a rate limit, a quota, a set-up problem) is sent again, and is no attempt."
    )


def refuse_credentials(manifest: Manifest, gateway: Gateway) -> None:
    """Refuse a manifest that holds a credential, before it is written."""
    typed = [[entry.id, entry.model_id, entry.notes, entry.parameters] for entry in manifest.configurations]
    typed.append([manifest.run_id, manifest.notes])
    if secrets.find_in_settings(jsontext.dump_record(manifest)) or gateway.redact_content(typed) != typed:
        cause = (
            "a model's name, a parameter, a note or the address looks like a credential, which a receipt would publish"
        )
        raise refusal("the command line", "", cause, f"Take it out. A key goes in {KEY_SOURCES}.", "leak")


def names_a_home_directory(manifest: Manifest) -> bool:
    return any(secrets.find_any_home(jsontext.dump_record(manifest)))
