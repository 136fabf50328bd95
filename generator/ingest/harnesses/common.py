"""Helpers that several harnesses' readers share."""

import math
import re
from collections.abc import Iterable
from pathlib import PureWindowsPath

from generator.evidence import jsontext
from generator.evidence.names import sha256
from generator.evidence.records.attempts import Observed
from generator.evidence.records.values import Json
from generator.project.receipts.questions import holds, words_in
from generator.providers.bodies import failure
from generator.providers.lookup import id_in, mapping_in, text_in
from generator.providers.secrets import without_private_parts

REPLAYED = "Outputs replayed from the harness's cache, not asked anew, and so without latency or usage"

_HTTP_STATUS = re.compile(r"(?:API error|Error code|Rate limited): ([45][0-9]{2})\b")
_TIMED_OUT = re.compile(r"timed?[ _]?out", re.IGNORECASE)
_CANCELLED = re.compile(r"cancell?ed|abort", re.IGNORECASE)
_CLASS_KEYS = ("class", "category", "subject", "topic")
_REASON_CHARACTERS = 2000


def portable(value: Json) -> Json:
    """The value as a kit can hold it: a `file://` reference loses its folders, and NaN becomes null."""
    if isinstance(value, dict):
        return {key: portable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [portable(item) for item in value]
    if isinstance(value, str) and value.startswith("file://"):
        return PureWindowsPath(value).name
    return None if isinstance(value, float) and not math.isfinite(value) else value


def number_in(value: Json) -> float | None:
    """A finite number, which a harness may have written as a boolean or as text."""
    if isinstance(value, str):
        value = {"true": 1, "false": 0}.get(value.lower(), value)
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def reason_in(value: Json) -> str | None:
    """A grader's reason, shortened, and without any traceback, path or account that it quotes."""
    text = (text_in(value) or "").partition("Traceback (most recent call last)")[0]
    return without_private_parts(text[:_REASON_CHARACTERS]).strip() or None


def class_in(metadata: Json) -> str | None:
    return next(filter(None, (id_in(mapping_in(metadata).get(key)) for key in _CLASS_KEYS)), None)


def short_digest(value: Json, digits: int = 16) -> str:
    return sha256(jsontext.dump_line(value))[:digits]


def fields_in_prompts(rows: Iterable[tuple[dict[str, Json], str]]) -> set[str]:
    """The names of the fields whose text is in the prompt in every row. Any other field may hold the answer."""
    found: set[str] = set()
    hidden: set[str] = set()
    for fields, prompt in rows:
        seen = words_in(prompt)
        for name in fields.keys() - hidden:
            value = fields[name]
            parts = [words_in(part) for part in (value if isinstance(value, list) else [value])]
            if not all(holds(seen, part) for part in parts):
                hidden.add(name)
            elif any(parts):
                found.add(name)
    return found - hidden


def failure_from_text(message: Json, http_status: Json = None) -> Observed:
    """A failed request whose kind is read from an exception's text, which is all that a harness logs."""
    first_line = (text_in(message) or "").strip().partition("\n")[0][:1000]
    code: int | str | None = None
    if type(http_status) is int and http_status >= 400:
        code = http_status
    elif stated := _HTTP_STATUS.search(first_line):
        code = int(stated[1])
    elif _TIMED_OUT.search(first_line):
        code = "timeout"
    elif _CANCELLED.search(first_line):
        code = "cancelled"
    return failure(first_line, code)
