"""Reads and checks catalogues, the YAML files that hold the site's interface text in one language.

Nested keys are joined with dots, and a plural form comes last: `case.count.one` is the singular of `case.count`.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from generator.evidence.problems import Problems, listed, refusal, shown, suggestion
from generator.evidence.records.values import Json
from generator.language.conventions import PLURAL_FORMS

Strings = dict[str, str]

_PACKAGE = Path(__file__).resolve().parents[1]
# The folder that has templates/: the package itself in a wheel, and the one above it in a checkout.
BUILT_IN = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
# What a catalogue may state in place of its language's conventions, with the placeholders of each.
_CONVENTIONS = {
    **{f"language.{key}": set[str]() for key in ("decimal", "group", "first_day", "months")},
    **{f"language.{key}": {"n"} for key in ("percent", "usd")},
    "language.date": {"day", "month", "year"},
}


class Catalogue(NamedTuple):
    strings: Strings
    unused: list[str]  # keys that no page has, perhaps since an upgrade


def built_in(code: str) -> Strings:
    """The generator's own catalogue for a language. It is empty if there is none."""
    path = BUILT_IN / f"templates/strings/{code}.yaml"
    return flattened(parse_own_strings(path.read_text(encoding="utf-8")), path.name) if path.is_file() else {}


def flattened(document: Json, file: str) -> Strings:
    if not isinstance(document, dict):
        raise refusal(
            file,
            "",
            "expected a mapping of keys to strings",
            "Start from a copy of strings/en.yaml, which `theme` makes.",
        )
    strings: Strings = {}
    for key, value in document.items():
        if isinstance(value, dict):
            strings |= {f"{key}.{inner}": text for inner, text in flattened(value, file).items()}
        else:
            strings[key] = str(value)
    return strings


def checked(strings: Strings, english: Strings, file: str) -> Catalogue:
    """Check a project's catalogue. Its strings may use only the placeholders of the built-in English ones."""
    allowed = _CONVENTIONS | _placeholders(english)
    problems, unused = Problems(), []
    for key, text in strings.items():
        stem, _, form = key.rpartition(".")
        name = stem if form in PLURAL_FORMS and "n" in allowed.get(stem, ()) else key
        if name not in allowed:
            if _is_mistyped(key, allowed):
                problems.add(file, key, "unknown key", suggestion(key, allowed))
            unused.append(key)
        elif not allowed[name].issuperset(_PLACEHOLDER.findall(text)) or {"{", "}"} & set(_PLACEHOLDER.sub("", text)):
            remedy = f"Use only {listed(sorted(allowed[name]))} in braces." if allowed[name] else "Use no braces."
            problems.add(file, key, f"{shown(text)} has an unknown placeholder", remedy)
        elif key == "language.months" and len(text.split()) != 12:
            problems.add(file, key, "expected the twelve months", "Separate them with spaces.")
    problems.raise_any()
    return Catalogue({key: text for key, text in strings.items() if key not in unused}, unused)


def laid_over(strings: Strings, below: Strings) -> Strings:
    """Merge two catalogues, with `strings` overriding `below`.

    Overriding `case.count` replaces all its plural forms, while overriding `case.count.one` replaces only that form.
    """
    forms = {f"{key}.{form}" for key in strings for form in PLURAL_FORMS}
    return {key: text for key, text in below.items() if key not in forms} | strings


def names_in(strings: Strings) -> set[str]:
    """Return a catalogue's string names, with `case.count.one` and `case.count.other` both given as `case.count`."""
    return {_name(key, strings) for key in strings}


def _name(key: str, strings: Strings) -> str:
    stem, _, form = key.rpartition(".")
    has_forms = f"{stem}.other" in strings or f"{stem}.one" in strings
    return stem if form in PLURAL_FORMS and has_forms else key


def _placeholders(english: Strings) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for key, text in english.items():
        name = _name(key, english)
        found.setdefault(name, set() if name == key else {"n"}).update(_PLACEHOLDER.findall(text))
    return found


def _is_mistyped(key: str, known: Iterable[str]) -> bool:
    """Whether a string's name is one of the `known` names with a letter missing or added.

    Other unknown names are not taken for typing errors, since they may come from an earlier version of the generator.
    """
    return any(key in _less_a_letter(other) or other in _less_a_letter(key) for other in known)


def _less_a_letter(key: str) -> set[str]:
    return {key[:place] + key[place + 1 :] for place in range(len(key))}


@cache
def parse_own_strings(text: str) -> dict[str, Any]:
    """Parse one of our own YAML files of strings. It skips the checks for users' files, which halves the time."""

    def value_of(node: Any) -> Any:
        if isinstance(node, yaml.MappingNode):
            return {key.value: value_of(value) for key, value in node.value}
        return node.value

    strings: dict[str, Any] = value_of(yaml.compose(text, yaml.CBaseLoader))
    return strings
