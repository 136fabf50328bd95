"""Format 1: a JSON Schema for each document that is read. The same schemas are published for editors."""

from collections.abc import Iterable
from typing import Any

from generator.evidence import limits
from generator.evidence.names import PORTABLE_NAME, PORTABLE_PATH

Schema = dict[str, Any]

FORMAT = 1
DEMO, PAIRED, RECORDED = MODES = ("assertion_demo_verified", "paired_run_verified", "recorded_run_verified")
OUTCOMES = ("accepted", "task", "schema", "parse", "unfinished", "transport", "incomplete")
NO_RESPONSE = ("transport", "incomplete")  # the outcomes of an attempt that was not completed
RATE_KINDS = ("input", "output", "cache_read", "cache_write")
ID_FINDINGS = ("missing_id", "duplicate_id", "unknown_id")
NOTICE_KINDS = ("correction", "dispute", "withdrawal", "removal")  # in rising order of weight
RULE_OPTIONS = {
    "equals": ("whitespace", "case"),
    "one_of": ("whitespace", "case"),
    "set": ("whitespace", "case"),
    "number": ("tolerance", "thousands"),
    "quote_from": ("source",),
    "human_review": (),
    "custom": ("function",),
}


def _record(required: Schema, optional: Schema | None = None) -> Schema:
    properties = required | (optional or {})
    return {"type": "object", "required": list(required), "properties": properties, "additionalProperties": False}


def _list(item: Schema, **more: Any) -> Schema:
    return {"type": "array", "items": item, **more}


def _map(value: Schema, **more: Any) -> Schema:
    return {"type": "object", "additionalProperties": value, **more}


def _enum(values: Iterable[Any]) -> Schema:
    return {"enum": list(values)}


def _text(pattern: str, description: str) -> Schema:
    return {"type": "string", "pattern": f"^(?:{pattern})$", "description": description}


STRING: Schema = {"type": "string"}
FLAG: Schema = {"type": "boolean"}
TEXT: Schema = {"type": "string", "pattern": r"\S", "description": "text that is not blank"}
COUNT: Schema = {"type": "integer", "minimum": 0, "maximum": 10**15}
ORDINAL: Schema = {"type": "integer", "minimum": 1, "maximum": limits.ATTEMPTS}
MEASURE: Schema = {"type": "number", "minimum": 0, "maximum": 10**15}
AMOUNT = (
    _text(r"(?:[0-9]{1,15}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})(?:[eE][+-]?[0-9]{1,2})?", "a number, 0 or more, like 0.25")
    | MEASURE
    | {"type": ["number", "string"]}
)
DATE = _text("[0-9]{4}-[0-9]{2}-[0-9]{2}", "a date like 2027-01-31")
DIGEST = _text("[0-9a-f]{64}", "a SHA-256 in lower-case hexadecimal")
NAME = _text(PORTABLE_NAME, "a name of ASCII letters, digits, dots, hyphens and underscores")
PATH = _text(PORTABLE_PATH.pattern, "a relative path of ASCII letters, digits, dots, hyphens and underscores, no `..`")
VERSION = _text("v[1-9][0-9]{0,5}", "a version like v1")
THIS_FORMAT: Schema = {"const": FORMAT, "description": f"{FORMAT}, unquoted (a later format needs a later generator)"}

_RULE = _record(
    {"rule": _enum(RULE_OPTIONS)},
    {
        "whitespace": _enum(["collapse"]),
        "case": _enum(["fold"]),
        "tolerance": AMOUNT,
        "thousands": _enum([",", " ", "'", "_", "\u00a0", "\u202f"]),
        "source": TEXT,
        "function": TEXT,
    },
)
KIT = _record(
    {
        "format": THIS_FORMAT,
        "fields": _map({"if": {"type": "object"}, "then": _RULE, "else": _enum(RULE_OPTIONS)}, minProperties=1),
    },
    {
        "sampling": _enum(["authored", "fixed", "random"]),
        "population": TEXT,
        "output": _enum(["json", "text"]),
        "extract": _map(TEXT, minProperties=1),
        "unfinished": _enum(["score", "fail"]),
        "publish": _enum(["never"]),
        "revision": _record({"of": VERSION, "reason": TEXT}),
    },
)
CASE = _record(
    {
        "id": TEXT,
        "class": TEXT,
        "input": {"type": ["object", "string", "array"]},
        "expected": {"type": "object"},
        "rationale": STRING,
    },
    {"example": STRING},
)
CONTROLS = _list(
    {
        "if": {"required": ["file"]},
        "then": _record(
            {"id": TEXT, "file": PATH, "fails": _enum([*ID_FINDINGS, *OUTCOMES[1:6], None]), "why": TEXT},
            {"field": TEXT},
        ),
        "else": _record(
            {"id": TEXT, "case_id": TEXT, "output": STRING, "fails": _enum(["parse", "schema", "task"]), "why": TEXT},
            {"field": TEXT},
        ),
    },
    minItems=1,
)
_PROMPT_PART = _record({}, {"include": PATH, "text": TEXT}) | {"minProperties": 1, "maxProperties": 1}
PROMPT = _record({"user": TEXT}, {"system": _list(_PROMPT_PART) | {"type": ["string", "array"]}, "cache": FLAG})
README = _record({}, {"labels": TEXT, "classes": _map(TEXT)})
GUIDE = _record(
    {}, {"title": TEXT, "description": TEXT, "replaces": _list(NAME) | NAME | {"type": ["string", "array"]}}
)
NOTICE = _record({"kind": _enum(NOTICE_KINDS), "about": TEXT, "date": DATE})
SITE = _record(
    {"title": TEXT},
    {
        "base_url": _text(r"https?://[^\s\"<>?#/]+[^\s\"<>?#]*", "an address like https://example.org/"),
        "description": TEXT,
    },
)

USAGE = _record(
    {},
    {
        "prompt_tokens": COUNT,
        "completion_tokens": COUNT,
        "prompt_tokens_details": _record({}, {"cached_tokens": COUNT, "cache_write_tokens": COUNT}),
        "completion_tokens_details": _record({}, {"reasoning_tokens": COUNT}),
        "cost": AMOUNT,
    },
)
_IDENTITY = {"configuration_id": TEXT, "case_id": TEXT, "repetition": ORDINAL, "attempt": ORDINAL}
_OBSERVED = {
    "transport_status": _enum(["ok", "timeout", "error", "cancelled"]),
    "output": STRING,
    "finish_reason": STRING,
    "refusal": {"type": ["string", "boolean"]},
    "latency_ms": MEASURE,
    "usage": USAGE,
    "model_id": TEXT,
    "route": TEXT,
    "served_model": STRING,
    "provider": STRING,
    "error": _record({}, {"code": {"type": ["string", "integer"]}, "message": STRING}),
}
ATTEMPT: Schema = _record({}, _IDENTITY | _OBSERVED) | {"required": ["case_id"]}

RATES = _record(
    {"input": AMOUNT, "output": AMOUNT},
    {"cache_read": AMOUNT, "cache_write": AMOUNT, "source": TEXT, "as_of": TEXT},
)
_CONFIGURATION = _record(
    {"id": TEXT, "model_id": TEXT, "route": TEXT, "sdk_version": TEXT, "parameters": {"type": "object"}},
    {"rates": RATES, "batch": FLAG, "notes": TEXT},
)
MANIFEST = _record(
    {
        "run_id": TEXT,
        "started_at": TEXT,
        "prompt_version": TEXT,
        "ordering": TEXT,
        "retry_policy": TEXT,
        "configurations": _list(_CONFIGURATION, minItems=1, maxItems=1000),
    },
    {
        "repetitions": ORDINAL,
        "prompt_profile": TEXT,
        "concurrency": ORDINAL,
        "deadline_s": MEASURE,
        "resumed_at": _list(TEXT),
        "kit_digest": DIGEST,
        "imported_from": TEXT,
        "notes": TEXT,
    },
)
DEMO_MANIFEST = _record({}, MANIFEST["properties"] | {"configurations": _list(_CONFIGURATION | {"required": ["id"]})})

_RATIO = _record({"count": COUNT, "of": COUNT})
_COUNTS = {
    **dict.fromkeys(["attempts", "completed", "completed_parsed", "failed_transports", "missing_cells"], COUNT),
    "retries": COUNT,
    **dict.fromkeys(["schema_pass", "task_acceptance", "first_attempt_acceptance"], _RATIO),
    "outcomes": _record(dict.fromkeys(OUTCOMES, COUNT)),
}
_TOTALS = _record(
    _COUNTS | {"cost_per_accepted": {"const": "unavailable"}, "configurations": _list(_record({"id": TEXT} | _COUNTS))}
)
_VERDICT = {
    "outcome": _enum(OUTCOMES),
    "parsed": FLAG,
    "schema_pass": FLAG,
    "task_pass": {"type": ["boolean", "null"]},
    "failed_fields": _list(STRING),
    "needs_review": _list(STRING),
}
RECEIPT = _record(
    {
        "format": THIS_FORMAT,
        "kit": NAME,
        "version": VERSION,
        "run_id": TEXT,
        "mode": _enum(MODES),
        "caveat": STRING,
        "generator": TEXT,
        "hashes": _record(dict.fromkeys(["fixture", "schema", "controls", "script"], DIGEST)),
        "manifest": {"type": ["object", "null"]},
        "totals": _TOTALS,
        "inputs": _map(STRING),
        "attempts": _list(_record(_IDENTITY | _VERDICT, _OBSERVED), minItems=1),
    },
    {"rescored_from": _record({"receipt": PATH, "sha256": DIGEST})},
)

RELEASE = _record(
    {
        "format": THIS_FORMAT,
        "number": ORDINAL,
        "date": DATE,
        "note": TEXT,
        "generator": TEXT,
        "previous": DIGEST | {"type": ["string", "null"]},
        "added": _map(DIGEST, propertyNames=PATH),
        "removed": _list(PATH),
        "kits": _map(_record({"cases": COUNT, "controls": COUNT})),
        "receipts": _map(_record({"mode": _enum(MODES), "totals": _TOTALS}, {"rescored_from": PATH})),
        "images": _map(_list(PATH)),
        "unreleased_receipts": COUNT,
    }
)

PUBLISHED = {
    "kit": KIT,
    "case": CASE,
    "controls": CONTROLS,
    "prompt": PROMPT,
    "readme": README,
    "attempt": ATTEMPT,
    "manifest": MANIFEST,
    "receipt": RECEIPT,
    "guide": GUIDE,
    "notice": NOTICE,
    "site": SITE,
    "release": RELEASE,
}
