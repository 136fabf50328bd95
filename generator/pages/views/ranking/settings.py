"""What tells one model's results apart, in a few words: its prompts and its parameters."""

from collections.abc import Sequence

from generator.language.language import Language
from generator.library.histories import parameters_of, prompt_of
from generator.library.ranking import Entry
from generator.pages.views.common import shortened

_LONGEST_SETTINGS = 80
_LONGEST_JSON = 48
_LONGEST_VERSION = 16


def own_settings(entries: Sequence[Entry], t: Language) -> list[str]:
    """For each of one model's results, the settings that not all of them share."""
    each = [parameters_of(entry) for entry in entries]
    shared = set.intersection(*(set(parameters.items()) for parameters in each))
    differing = sorted({name for parameters in each for name, _ in parameters.items() - shared})
    own = [
        [*prompt, *(f"{name}: {_value_text(entry, name, parameters.get(name), t)}" for name in differing)]
        for entry, parameters, prompt in zip(entries, each, _prompts(entries, t), strict=True)
    ]
    return [shortened(", ".join(words), _LONGEST_SETTINGS) for words in own]


def _prompts(entries: Sequence[Entry], t: Language) -> list[list[str]]:
    """Nothing where all had one prompt. Each is named by its profile or, where that is not enough, its version."""
    prompts = [prompt_of(entry) for entry in entries]
    if len(set(prompts)) == 1:
        return [[] for _ in prompts]
    profiles = [profile for profile, _ in set(prompts)]
    names = [
        profile if profile and profiles.count(profile) == 1 else f"{profile} {shortened(version, _LONGEST_VERSION)}"
        for profile, version in prompts
    ]
    return [[t("ranking.prompt", name=name.strip() or t("provenance.not_recorded"))] for name in names]


def _value_text(entry: Entry, name: str, text: str | None, t: Language) -> str:
    """A long object or list, such as a schema, is told by its `type` if it has one."""
    if text is None:
        return t("ranking.unset")
    value = entry.run.parameters[entry.summary.id][name]
    if isinstance(value, str) or len(text) <= _LONGEST_JSON:
        return text
    kind = value.get("type") if isinstance(value, dict) else None
    return kind if isinstance(kind, str) else t("ranking.set")
