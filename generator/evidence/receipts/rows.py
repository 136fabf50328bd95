"""Rows as people and tools write them, made into attempts."""

from collections.abc import Iterable, Iterator

import msgspec

from generator.evidence import jsontext, limits
from generator.evidence.modes import DEMO, Mode
from generator.evidence.problems import Problems, Refused
from generator.evidence.records.attempts import ERROR_CHARACTERS, Attempt, TransportError, Usage
from generator.evidence.records.decoder import read_as, without_unknown_keys
from generator.evidence.records.values import Json
from generator.providers.usage import read_usage

_DEFAULTS = {"attempt": 1}
_DEMO_DEFAULTS = {"attempt": 1, "configuration_id": "demo", "repetition": 1}

Placed = tuple[Attempt, str]  # an attempt, and where a message should say that it is


def read_attempts(rows: Iterable[tuple[int, Json]], mode: Mode, file: str) -> Iterator[Placed]:
    """`rows` come with their line numbers."""
    return read_placed_attempts(((f"line {line}", row) for line, row in rows), mode, file)


def read_placed_attempts(
    rows: Iterable[tuple[str, Json]], mode: Mode, file: str, ignored: set[str] | None = None
) -> Iterator[Placed]:
    """The names of unknown keys are added to `ignored`. Rows out of shape are refused together, after the last."""
    problems = Problems()
    for count, (place, row) in enumerate(problems.gathered(rows), 1):
        if count > limits.ATTEMPTS:
            raise jsontext.too_many_rows(file)
        try:
            attempt = read_attempt(row, mode, file, place, ignored)
        except Refused as refused:
            problems.extend(refused.problems)
        else:
            yield attempt, place
    problems.raise_any()


def read_attempt(row: Json, mode: Mode, file: str, place: str, ignored: set[str] | None = None) -> Attempt:
    """`row` is given the keys that it may leave out: a copy of each would add a tenth to the time of reading."""
    if not isinstance(row, dict):
        return read_as(Attempt, row, file, place)
    defaults = _DEMO_DEFAULTS if mode == DEMO else _DEFAULTS
    for key in defaults:
        row.setdefault(key, defaults[key])
    try:
        attempt = msgspec.convert(row, Attempt)
    except (msgspec.ValidationError, UnicodeEncodeError):
        attempt = read_as(Attempt, defaults | _tidied(row, set() if ignored is None else ignored), file, place)
    if attempt.error:
        attempt.error = _shortened(attempt.error)
    return attempt


def _tidied(row: Json, ignored: set[str]) -> Json:
    """Without nulls and unknown keys, and with a numbered ID, a provider's usage or a bare error in our shape."""
    row = {key: value for key, value in row.items() if value is not None or key == "case_id"}
    for key in ("case_id", "configuration_id"):
        if type(row.get(key)) is int:
            row[key] = str(row[key])
    ignored.update(row.keys() - Attempt.__struct_fields__)
    if isinstance(row.get("usage"), dict):
        usage = read_usage(row["usage"])
        if usage.keys() <= {"cost"}:  # counts in a shape that we do not know
            ignored.update(f"usage.{key}" for key in row["usage"].keys() - Usage.__struct_fields__)
        row["usage"] = usage or None
    if isinstance(row.get("error"), str):
        row["error"] = {"message": row["error"]}
    return without_unknown_keys(Attempt, row, set())


def _shortened(error: TransportError) -> TransportError:
    code = error.code[:ERROR_CHARACTERS] if isinstance(error.code, str) else error.code
    return TransportError(code, error.message and error.message[:ERROR_CHARACTERS])
