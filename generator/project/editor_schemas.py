"""The files in a project's schemas/, with which an editor checks and completes what an author types."""

from generator.evidence import jsontext
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.decoder import Schema, schema_of
from generator.evidence.records.kits import CaseRow, Controls, KitSettings
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.receipts import Receipt
from generator.evidence.records.releases import ReleaseRecord
from generator.evidence.records.values import FORMAT
from generator.project.markdown import GuideFrontMatter, NoticeFrontMatter, ReadmeFrontMatter
from generator.project.prompts import PromptSettings
from generator.project.settings import SiteSettings

_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema_files() -> dict[str, bytes]:
    return {
        _path(name): jsontext.dump_document({"$schema": _DIALECT} | schema | {"title": f"{name}, format {FORMAT}"})
        for name, schema in published_schemas().items()
    }


def schema_comment(name: str, file: str) -> str:
    """The comment that points an editor to a schema. `file` is the YAML file's path from the project's root."""
    return f"# yaml-language-server: $schema={'../' * file.count('/')}{_path(name)}\n"


def _path(name: str) -> str:
    return f"schemas/{name}.schema.json"


def published_schemas() -> dict[str, Schema]:
    """The JSON Schema of each kind of file, made from the record type that reads it."""
    return {
        "kit": schema_of(KitSettings),
        "case": schema_of(CaseRow),
        "controls": schema_of(Controls),
        "prompt": schema_of(PromptSettings),
        "readme": schema_of(ReadmeFrontMatter),
        "attempt": schema_of(Attempt) | {"required": ["case_id"]},  # the mode gives the rest their defaults
        "manifest": schema_of(Manifest),
        "receipt": schema_of(Receipt),
        "guide": schema_of(GuideFrontMatter),
        "notice": schema_of(NoticeFrontMatter),
        "site": schema_of(SiteSettings),
        "release": schema_of(ReleaseRecord),
    }
