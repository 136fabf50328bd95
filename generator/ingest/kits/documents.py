"""The YAML files of a new kit: the kit.yaml that we write or that --rules gives, and the prompt."""

import math
import re
from pathlib import Path
from typing import NamedTuple

import yaml

from generator.evidence import jsontext, limits
from generator.evidence.kits.cases import Case
from generator.evidence.kits.settings import read_settings
from generator.evidence.problems import refusal
from generator.evidence.records.kits import UNWRAP_STEPS, KitSettings
from generator.evidence.records.values import Json
from generator.evidence.scoring.rules import RULES
from generator.evidence.yamltext import decode_prose, parse_yaml
from generator.ingest.kits.blueprints import Blueprint, is_strict
from generator.ingest.kits.cells import as_lines
from generator.ingest.kits.fields import InferredField
from generator.ingest.kits.marks import marks
from generator.project import disk
from generator.project.editor_schemas import schema_comment
from generator.project.prompts import PromptSettings, conversation_in

PROMPT = "prompts/default.yaml"
_ANY_TASK = "Give the right answer for the input."
_COMMENTS = {
    "sampling": "How the cases were chosen: authored, fixed (a whole public set), random (add `population`), unstated.",
    "unwrap": f"What is taken off a reply before it is read: any of {', '.join(UNWRAP_STEPS)}.",
    "extract": "Where a reply states its answer. For any rule but `answer`, the first pattern to match counts.",
    "fields": f"Rules: {', '.join(RULES)}.",
}
_ORDER = ("format", "sampling", "population", "output", "unwrap", "extract", "unfinished", "headline", "fields")


class _OneLine:
    """A value that reads best in YAML's flow style."""

    def __init__(self, value: Json) -> None:
        self.value = value


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.Node:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)

    def represent_one_line(self, wrapped: _OneLine) -> yaml.Node:
        node: yaml.Node = self.represent_data(wrapped.value)
        if isinstance(node, yaml.CollectionNode):
            node.flow_style = True
        return node

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)  # a list stands under its key

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(_OneLine, _Dumper.represent_one_line)


def kit_yaml(ref: str, settings: KitSettings) -> str:
    stated = {"sampling": settings.sampling, "output": settings.output} | jsontext.plain(settings)
    stated["unwrap"] = _OneLine(settings.unwrap)
    stated["fields"] = {name: _OneLine(rule) for name, rule in stated["fields"].items()}
    text = schema_comment("kit", f"kits/{ref}/kit.yaml")
    for key in dict.fromkeys(key for key in (*_ORDER, *stated) if key in stated):
        text += f"# {_COMMENTS[key]}\n" if key in _COMMENTS else ""
        text += as_yaml({key: stated[key]})
    return text


def prompt_yaml(ref: str, task: str | None, blueprint: Blueprint, fields: list[InferredField], file: str) -> str:
    system = "\n\n".join(filter(None, [task or _ANY_TASK, _reply_form(blueprint, fields)]))
    profile = PromptSettings(system=system, user=_user_message(blueprint.cases, file))
    if blueprint.settings.output == "json" and not is_strict(blueprint.schema):
        # Providers refuse a strict schema that has an optional key or an open object.
        profile.parameters = {"response_format": {"type": "json_object"}}
    about = "# What `run` sends. {{ KEY }} stands for that key of a case's input; the expected answer is never sent.\n"
    stated = jsontext.plain(profile)
    return schema_comment("prompt", f"kits/{ref}/{PROMPT}") + about + as_yaml({"system": system} | stated)


def as_yaml(document: Json) -> str:
    return yaml.dump(document, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=math.inf)


def _reply_form(blueprint: Blueprint, fields: list[InferredField]) -> str:
    if blueprint.settings.output == "json":
        request = "Reply with one JSON object and nothing else, with no code fence. It must fit this JSON Schema:"
        return f"{request}\n{jsontext.dumps(blueprint.schema)}"
    if not blueprint.settings.extract:
        return ""
    lines = as_lines({field.name: f"<{field.description}>" for field in fields})
    return f"End your reply with {'this line' if len(fields) == 1 else 'these lines'}, in plain text:\n{lines}"


def _user_message(cases: list[Case], file: str) -> str | None:
    """The template of the user's message, or None if every case is a conversation, which is sent as it is."""
    inputs = [case.input for case in cases]
    if all(map(conversation_in, inputs)):
        return None
    keys: list[str] = list(inputs[0]) if isinstance(inputs[0], dict) else []
    have_same_keys = keys and all(isinstance(other, dict) and other.keys() == set(keys) for other in inputs)
    if have_same_keys and all(re.fullmatch(r"[^{}\s](?:[^{}]*[^{}\s])?", key) for key in keys):
        placeholders = {key: "{{ " + key + " }}" for key in keys}
        if len(keys) == 1:
            return placeholders[keys[0]]
        return "\n\n".join(f"{key}: {placeholder}" for key, placeholder in placeholders.items())
    for case in cases:
        if isinstance(case.input, dict) and "input" in case.input and len(case.input) > 1:
            cause = 'the inputs differ in their keys, and one key is "input", so no prompt could show them whole'
            remedy = "Rename that key, or give every case the same keys."
            raise refusal(file, f"line {case.line}", cause, remedy, "shape")
    return "{{ input }}"


class GivenRules(NamedTuple):
    """The kit.yaml that --rules names."""

    file: str
    settings: KitSettings
    files: dict[str, bytes]  # kit.yaml, and the checks.py beside it if a rule needs that


def read_rules(path: Path) -> GivenRules:
    """Read the kit.yaml that --rules names, and add `sampling` and `extract` if it lacks them.

    Before format 3, leaving out `sampling` would claim that the cases were authored. Without `extract`, the rule
    `answer` would find no answer in a long reply.
    """
    data, file = disk.read(path, limits.TEXT_BYTES), str(path)
    stated, text = read_settings(data, "v1", file), decode_prose(data, file)
    if "sampling" not in parse_yaml(text, file):
        data = jsontext.encode(text := with_entry(text, "sampling: unstated"))
    kinds = {name: rule.kind for name, rule in stated.rules.items() if rule.kind}
    if kinds and "extract" not in parse_yaml(text, file):
        found = {name: marks(name, kind, is_alone=len(kinds) == 1) for name, kind in kinds.items()}
        data = jsontext.encode(with_entry(text, f"extract: {jsontext.dumps(found)}"))
    files, settings = {"kit.yaml": data}, read_settings(data, "v1", file)
    if any(RULES[rule.rule].runs_code for rule in settings.rules.values()):
        files["checks.py"] = disk.read(path.with_name("checks.py"), limits.TEXT_BYTES)
    return GivenRules(file, settings, files)


def top_mapping(text: str) -> yaml.MappingNode:
    """The nodes of a kit.yaml with their positions, for an edit that keeps its comments."""
    # Unlike the C loader, this one counts positions in characters. It refuses tabs, so it is given spaces for them.
    root = yaml.compose(text.replace("\t", " "), yaml.SafeLoader)
    assert isinstance(root, yaml.MappingNode)
    return root


def with_entry(text: str, entry: str) -> str:
    """Return the text of a kit.yaml with `entry`, like `sampling: unstated`, added at its top level."""
    root = top_mapping(text)
    first_key = root.value[0][0].start_mark
    if root.flow_style:
        return f"{text[: first_key.index]}{entry}, {text[first_key.index :]}"
    before, after = text[: root.end_mark.index].removesuffix("\n"), text[root.end_mark.index :]
    return f"{before}\n{' ' * first_key.column}{entry}\n{after}"
