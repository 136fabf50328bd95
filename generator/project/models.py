"""Which model a manifest's `model_id` means, and what the pages call it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from generator.evidence.names import sha256
from generator.evidence.problems import Problems, shown
from generator.evidence.records.values import Record, Text

# These IDs can name a folder as they are: no file system folds two into one, and none is a page or a device.
_PLAIN_WORD = r"[a-z0-9]+(?:[.-][a-z0-9]+)*"
_PLAIN_MODEL = rf"(?!(?:con|prn|aux|nul|com[0-9]|lpt[0-9])(?:\.|$)){_PLAIN_WORD}(?:/{_PLAIN_WORD})*(?<!\.html)"
_LONGEST_MODEL_SLUG = 80


class ModelEntry(Record):
    name: Text | None = None  # what the pages call it
    also: list[Text] = []  # other spellings of its ID


class Model(NamedTuple):
    id: str  # the spelling that site.yaml lists it under, if it merges several
    name: str


def models_by_spelling(entries: Mapping[str, str | ModelEntry], file: str) -> dict[str, Model]:
    """Return a dict from each spelling of a model ID in site.yaml to its model.

    Refuse if two models share a spelling or a display name.
    """
    problems = Problems()
    models: dict[str, Model] = {}
    named: dict[str, str] = {}
    for model_id, stated in entries.items():
        entry = ModelEntry(stated) if isinstance(stated, str) else stated
        model, place = Model(model_id, entry.name or model_id), f"models.{model_id}"
        if (other := named.setdefault(model.name, model_id)) != model_id:
            cause = f"{shown(model.name)} is also the name of {shown(other)}"
            problems.add(file, place, cause, "Rename one or, if they are one model, list one under the other's `also`.")
        for spelling in (model_id, *entry.also):
            if (other := models.setdefault(spelling, model).id) != model_id:
                cause = f"{shown(spelling)} is also listed as {shown(other)}"
                problems.add(file, place, cause, "List each spelling under one model.")
    problems.raise_any()
    return models


def model_slug(model_id: str) -> str:
    """The name of a model's folder on the site. It depends on the ID alone, so it never changes."""
    name = model_id.replace("/", "--")
    if len(name) <= _LONGEST_MODEL_SLUG and re.fullmatch(_PLAIN_MODEL, model_id):
        return name
    words = "-".join(re.findall("[a-z0-9]+", model_id.lower()))[:_LONGEST_MODEL_SLUG]
    return f"{words or 'model'}_{sha256(model_id.encode('utf-8', 'surrogatepass'))[:12]}"
