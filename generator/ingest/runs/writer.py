"""Writing an import's two files. Either both are written or neither, and nothing that exists is lost."""

import os
from pathlib import Path

from generator.evidence import jsontext, limits
from generator.evidence.problems import Problems, Refused, refusal
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.manifests import Manifest
from generator.evidence.records.values import Json
from generator.project import disk
from generator.project.receipts.rows import manifest_document


def save(attempts: list[Attempt], attempts_path: Path, manifest: Manifest, manifest_path: Path) -> None:
    """Write both files of an import, or neither. An existing file is refused, unless the import only adds to it."""
    if attempts_path.resolve() == manifest_path.resolve():
        cause = "--attempts and --manifest name the same file"
        raise refusal(str(manifest_path), "", cause, "Give each its own.", "duplicate")
    data = b"".join([jsontext.dump_record(attempt) + b"\n" for attempt in attempts])
    document = manifest_document(manifest)
    problems = Problems()
    cause = "this file exists, and an import never overwrites what it holds"
    is_new = not os.path.lexists(attempts_path)
    if not is_new and not (attempts_path.is_file() and attempts_path.read_bytes() == data):
        problems.add(str(attempts_path), "", cause, "Give --attempts another path, or delete the file.", "exists")
    if os.path.lexists(manifest_path) and not _keeps(document, _saved(manifest_path)):
        remedy = "Give --manifest another path, or delete the file. To add to it, repeat the options that made it."
        problems.add(str(manifest_path), "", cause, remedy, "exists")
    problems.raise_any()
    if is_new:
        disk.replace(attempts_path, data)
    try:
        disk.replace(manifest_path, jsontext.dump_document(document))
    except OSError:
        if is_new:
            attempts_path.unlink()
        raise


def _saved(path: Path) -> Json:
    """An earlier import's manifest, or False for anything else."""
    try:
        found = jsontext.parse_document(disk.read(path, limits.DOCUMENT_BYTES), str(path), exact=False)
    except Refused:
        return False
    return isinstance(found, dict) and "imported_from" in found and found


def _keeps(new: Json, old: Json) -> bool:
    """Whether `new` only adds to `old`."""
    if isinstance(new, dict) and isinstance(old, dict):
        return all(_keeps(new.get(key), value) for key, value in old.items())
    if isinstance(new, list) and isinstance(old, list):
        return len(new) == len(old) and all(map(_keeps, new, old))
    return old is None or bool(new == old)
