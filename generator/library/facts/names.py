"""The one name by which a site calls each configuration of a run."""

from collections import Counter
from collections.abc import Mapping


def display_names(models: Mapping[str, str]) -> dict[str, str]:
    """`models` has each configuration's model, as it is shown. Two that share a model are told apart by their IDs."""
    uses = Counter(model.casefold() for model in models.values())
    return {name: model if uses[model.casefold()] == 1 else _with_id(model, name) for name, model in models.items()}


def _with_id(model: str, configuration: str) -> str:
    return configuration if model.casefold() in configuration.casefold() else f"{model} ({configuration})"
