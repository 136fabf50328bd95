"""What harnesses' logs have in common: settings and errors that mix a run's facts with a machine's secrets."""

import math
import re
from collections.abc import Iterable
from pathlib import PureWindowsPath
from urllib.parse import urlsplit

from generator.evidence import jsontext
from generator.evidence.kits.questions import holds, words_in
from generator.evidence.names import sha256
from generator.evidence.records.attempts import Observed
from generator.evidence.records.values import Json
from generator.providers.bodies import failure
from generator.providers.lookup import id_in, mapping_in, text_in
from generator.providers.prices import provider_at
from generator.providers.secrets import is_private_setting, without_private_parts

REPLAYED = "Outputs replayed from the harness's cache, not asked anew, and so without latency or usage"

_LOCAL_PATH = re.compile(r"(?:file://|exec:|python:|golang:|ruby:|~?/|\.\.?[/\\]|[A-Za-z]:[/\\]|\\\\).*", re.DOTALL)
_BOOKKEEPING = re.compile(r"cost$|retries|timeout|connections|^batch$|^cache$", re.IGNORECASE)  # no request has these
_HTTP_STATUS = re.compile(r"(?:API error|Error code|Rate limited): ([45][0-9]{2})\b")
_TIMED_OUT = re.compile(r"timed?[ _]?out", re.IGNORECASE)
_CANCELLED = re.compile(r"cancell?ed|abort", re.IGNORECASE)
_PASSED_ON = ("passthrough", "extra_body", "extra_query", "metadata")  # settings that hold further settings
_CLASS_KEYS = ("class", "category", "subject", "topic")
_REASON_CHARACTERS = 2000


def request_parameters(settings: dict[str, Json]) -> dict[str, Json]:
    parameters: dict[str, Json] = {}
    for key, value in settings.items():
        if value is None or is_private_setting(key) or _BOOKKEEPING.search(key):
            continue
        if key in _PASSED_ON and isinstance(value, dict):
            parameters[key] = request_parameters(value)
        elif isinstance(value, str) and key not in ("system_message", "stop"):
            parameters[key] = without_folders(value)
        else:
            parameters[key] = portable(value)
    return parameters


def portable(value: Json) -> Json:
    """A value that a kit or a manifest can hold: no folder in a `file://` reference, and no NaN."""
    if isinstance(value, dict):
        return {key: portable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [portable(item) for item in value]
    if isinstance(value, str) and value.startswith("file://"):
        return without_folders(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def reason_in(value: Json) -> str | None:
    """A grader that fails gives its error as its reason, with the paths and accounts that errors hold."""
    return without_private_parts((text_in(value) or "")[:_REASON_CHARACTERS]).strip() or None


def class_in(metadata: Json) -> str | None:
    return next(filter(None, (id_in(mapping_in(metadata).get(key)) for key in _CLASS_KEYS)), None)


def short_digest(value: Json, digits: int = 16) -> str:
    return sha256(jsontext.dump_line(value))[:digits]


def fields_in_prompts(rows: Iterable[tuple[dict[str, Json], str]]) -> set[str]:
    """Given each case's fields with its prompt: those that every prompt shows. The rest may hold the answer."""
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


def without_folders(name: str) -> str:
    """A script or a model on somebody's disk goes by its last name."""
    return (PureWindowsPath(name).name or name) if _LOCAL_PATH.fullmatch(name) else name


def route_of(service: str, address: Json) -> str:
    """A service that was pointed at another address is not that service, and does not charge its prices."""
    if not text_in(address):
        return service
    try:
        host = urlsplit(address if "//" in address else f"//{address}").hostname
    except ValueError:
        host = None
    seller = provider_at(address) if host and address.startswith("https://") else None
    return seller or f"{service} at {host or 'another address'}"


def failure_from_text(message: Json, http_status: Json = None) -> Observed:
    """A harness logs an exception's text, so what kind of failure it was has to be read from that."""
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
