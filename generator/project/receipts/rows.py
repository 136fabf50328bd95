"""Reading the attempts and manifests that people and tools write, into the stricter form that a receipt holds."""

from collections.abc import Iterable, Iterator

import msgspec

from generator.evidence import jsontext, limits
from generator.evidence.modes import DEMO, Mode
from generator.evidence.problems import Problems, Refused
from generator.evidence.receipts.provenance import check_manifest
from generator.evidence.records.attempts import ERROR_CHARACTERS, Attempt, Placed, TransportError, Usage
from generator.evidence.records.decoder import Schema, branch_of_type, read_as, schema_of
from generator.evidence.records.manifests import CONFIGURATION_PROVENANCE, RUN_PROVENANCE, Manifest
from generator.evidence.records.values import Json
from generator.providers.usage import read_usage

_DEFAULTS = {"attempt": 1}
_DEMO_DEFAULTS = {"attempt": 1, "configuration_id": "demo", "repetition": 1}


def read_attempts(rows: Iterable[tuple[int, Json]], mode: Mode, file: str) -> Iterator[Placed]:
    """Read attempts from rows that come with their line numbers."""
    return read_placed_attempts(((f"line {line}", row) for line, row in rows), mode, file)


def read_placed_attempts(
    rows: Iterable[tuple[str, Json]], mode: Mode, file: str, ignored: set[str] | None = None
) -> Iterator[Placed]:
    """Yield an attempt for each row, with the row's place in the file, like "line 3".

    Unknown field names are added to `ignored`. Bad rows are reported together, after the last row is read.
    """
    problems = Problems()
    for count, (place, row) in enumerate(problems.gathered(rows), 1):
        if count > limits.ATTEMPTS:
            raise jsontext.too_many_rows(file)
        try:
            attempt = _read_attempt(row, mode, file, place, ignored)
        except Refused as refused:
            problems.extend(refused.problems)
        else:
            yield attempt, place
    problems.raise_any()


def _read_attempt(row: Json, mode: Mode, file: str, place: str, ignored: set[str] | None) -> Attempt:
    """Read one row as an attempt. This adds default values to `row` itself, since copying it is 10% slower."""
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
    """Return a copy of a row in the form that `Attempt` accepts, without nulls and unknown fields.

    A numeric ID becomes a string, a provider's token counts are renamed, and an error string becomes an object.
    """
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
    return _known_keys(row, schema_of(Attempt), set())


def _shortened(error: TransportError) -> TransportError:
    code = error.code[:ERROR_CHARACTERS] if isinstance(error.code, str) else error.code
    return TransportError(code, error.message and error.message[:ERROR_CHARACTERS])


def read_manifest(document: Json, mode: Mode, file: str, ignored: set[str] | None = None) -> Manifest:
    """Read and check a manifest, adding the names of unknown keys to `ignored`."""
    try:
        manifest = msgspec.convert(document, Manifest)
    except (msgspec.ValidationError, UnicodeEncodeError):  # the schema is slow to make, and seldom needed
        known = _known_keys(document, schema_of(Manifest), set() if ignored is None else ignored)
        manifest = read_as(Manifest, known, file)
    check_manifest(manifest, mode, file)
    return manifest


def manifest_document(manifest: Manifest) -> Json:
    """A manifest as its file holds it, with null for the provenance that was not recorded."""
    document = dict.fromkeys(("run_id", *RUN_PROVENANCE)) | jsontext.plain(manifest)
    unstated = dict.fromkeys(("id", *CONFIGURATION_PROVENANCE))
    document["configurations"] = [unstated | entry for entry in document.pop("configurations", [])]
    return document


def unrecorded_keys(manifest: Manifest) -> list[tuple[str, str | None]]:
    """Return the provenance fields that a manifest leaves null, as pairs of a field name and a configuration ID.

    The ID is None for a field of the whole run, like `run_id`.
    """
    unknown: list[tuple[str, str | None]] = []
    unknown += [(key, None) for key in ("run_id", *RUN_PROVENANCE) if getattr(manifest, key) is None]
    for configuration in manifest.configurations:
        unknown += [(key, configuration.id) for key in CONFIGURATION_PROVENANCE if getattr(configuration, key) is None]
    return unknown


def _known_keys(value: Json, schema: Schema, dropped: set[str]) -> Json:
    """Copy a JSON value without the fields that `schema` does not define, and add their names to `dropped`."""
    if isinstance(value, list) and (array := branch_of_type(schema, "array")):
        return [_known_keys(item, array.get("items", {}), dropped) for item in value]
    if not isinstance(value, dict) or not (mapping := branch_of_type(schema, "object")):
        return value
    if "properties" not in mapping:
        return {key: _known_keys(item, mapping.get("additionalProperties", {}), dropped) for key, item in value.items()}
    properties, required = mapping["properties"], mapping.get("required", ())
    dropped.update(value.keys() - properties.keys())
    return {
        key: _known_keys(item, properties[key], dropped)
        for key, item in value.items()
        if key in properties and (item is not None or key in required)
    }
