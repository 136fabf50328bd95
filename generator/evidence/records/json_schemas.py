"""The JSON Schemas that are published for editors, made from the same types that read the files."""

from generator.evidence.records.attempts import Attempt
from generator.evidence.records.decoder import Schema, schema_of
from generator.evidence.records.front_matter import GuideFrontMatter, ReadmeFrontMatter
from generator.evidence.records.kits import CaseRow, Controls, KitSettings, PromptSettings
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.receipts import Receipt
from generator.evidence.records.releases import NoticeFrontMatter, ReleaseRecord
from generator.evidence.records.site import SiteSettings


def published_schemas() -> dict[str, Schema]:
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
