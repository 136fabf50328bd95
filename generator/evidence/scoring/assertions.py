"""The checks that a case can list for the rule `assertions`."""

from typing import NamedTuple

from generator.evidence import jsontext
from generator.evidence.pointers import ABSENT
from generator.evidence.problems import listed, shown
from generator.evidence.records.kits import RuleSettings
from generator.evidence.records.values import Json
from generator.evidence.scoring import patterns
from generator.evidence.scoring.equality import canonical_form, in_nfc

TYPES = ("equals", "contains", "icontains", "contains-any", "contains-all", "starts-with", "regex", "is-json")

_canonical = canonical_form(RuleSettings("equals"))


class Assertion(NamedTuple):
    type: str  # one of TYPES, perhaps after `not-`
    value: Json = None

    @property
    def in_words(self) -> str:
        return self.type if self.type.endswith("is-json") else f"{self.type} {shown(self.value)}"


def fault_in(entry: Json) -> str | None:
    """Why an entry of a case's list is not a valid assertion, if it is not."""
    if not isinstance(entry, dict) or not isinstance(entry.get("type"), str) or entry.keys() - {"type", "value"}:
        return f"an assertion has a `type`, a `value` and no other key, found {shown(entry)}"
    kind, value = entry["type"].removeprefix("not-"), entry.get("value")
    if kind not in TYPES:
        return f"the type of an assertion is one of {listed(TYPES)}, also with `not-`, found {shown(entry['type'])}"
    if kind == "is-json":
        return None if value is None else f"is-json takes no value, found {shown(value)}"
    if kind == "equals":
        return None if "value" in entry else "equals needs a `value`"
    if kind in ("contains-any", "contains-all"):
        is_usable = isinstance(value, list) and value and all(map(_is_text, value))
        return None if is_usable else f"{kind} needs a list of texts, found {shown(value)}"
    if not _is_text(value):
        return f"{kind} needs a text as its value, found {shown(value)}"
    if kind == "regex":
        try:
            patterns.compile_javascript(_as_text(value))
        except ValueError:
            return f"{shown(value)} is not a valid pattern"
    return None


def holds(assertion: Assertion, answered: Json) -> bool:
    """Whether an answer satisfies an assertion. An absent answer satisfies none, not even a negated one."""
    if answered is ABSENT:
        return False
    kind = assertion.type.removeprefix("not-")
    is_negated = kind != assertion.type
    return _is_so(kind, assertion.value, _as_text(answered)) != is_negated


def _is_so(kind: str, value: Json, text: str) -> bool:
    match kind:
        case "equals" if isinstance(value, str):
            return text == value
        case "equals":
            return _canonical(_parsed(text)) == _canonical(value)
        case "contains":
            return _as_text(value) in text
        case "icontains":
            return _as_text(value).casefold() in text.casefold()
        case "contains-any":
            return any(_as_text(item) in text for item in value)
        case "contains-all":
            return all(_as_text(item) in text for item in value)
        case "starts-with":
            return text.startswith(_as_text(value))
        case "regex":
            return patterns.has_match(_as_text(value), text)
    return _parsed(text) is not ABSENT


def _is_text(value: Json) -> bool:
    """Whether a value can be searched for: a text that is not empty, or a number."""
    return type(value) in (str, int, float) and value != ""


def _as_text(value: Json) -> str:
    return value if isinstance(value, str) else jsontext.dumps(value)


def _parsed(text: str) -> Json:
    try:
        return in_nfc(jsontext.parse_strictly(text.encode()))
    except ValueError:
        return ABSENT
