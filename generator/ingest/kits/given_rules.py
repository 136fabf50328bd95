"""The rules that an author gives with --rules, which become the new kit's kit.yaml."""

from pathlib import Path
from typing import NamedTuple

import yaml

from generator.evidence import jsontext, limits
from generator.evidence.kits.settings import read_settings
from generator.evidence.records.kits import KitSettings
from generator.evidence.yamltext import decode_prose, parse_yaml
from generator.project import disk


class GivenRules(NamedTuple):
    file: str
    settings: KitSettings
    files: dict[str, bytes]  # kit.yaml, and the checks.py beside it if a rule needs that


def read_rules(path: Path) -> GivenRules:
    """Before format 3 a kit.yaml with no `sampling` claims that its authors chose the cases, so one is written in."""
    data, file = disk.read(path, limits.TEXT_BYTES), str(path)
    read_settings(data, "v1", file)
    text = decode_prose(data, file)
    if "sampling" not in parse_yaml(text, file):
        data = jsontext.encode(with_entry(text, "sampling: unstated"))
    files, settings = {"kit.yaml": data}, read_settings(data, "v1", file)
    if any(rule.rule == "custom" for rule in settings.rules.values()):
        files["checks.py"] = disk.read(path.with_name("checks.py"), limits.TEXT_BYTES)
    return GivenRules(file, settings, files)


def top_mapping(text: str) -> yaml.MappingNode:
    """The nodes of a kit.yaml with their positions, for an edit that keeps its comments."""
    # Unlike the C loader, this one counts positions in characters. It refuses tabs, so it is given spaces for them.
    root = yaml.compose(text.replace("\t", " "), yaml.SafeLoader)
    assert isinstance(root, yaml.MappingNode)
    return root


def with_entry(text: str, entry: str) -> str:
    """A kit.yaml with one more `key: value` at its top level."""
    root = top_mapping(text)
    first_key = root.value[0][0].start_mark
    if root.flow_style:
        return f"{text[: first_key.index]}{entry}, {text[first_key.index :]}"
    before, after = text[: root.end_mark.index].removesuffix("\n"), text[root.end_mark.index :]
    return f"{before}\n{' ' * first_key.column}{entry}\n{after}"
