"""Receipts: making one from attempts, writing it, and verifying it by scoring again."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from generator import __version__
from generator.evidence import formats, jsontext, limits, shapes
from generator.evidence.formats import DEMO, PAIRED, RECORDED
from generator.evidence.kit import HASHED_FILES, Kit
from generator.evidence.names import mismatch, run_slug
from generator.evidence.problems import Problem, Problems, listed, refusal, shown
from generator.evidence.provenance import Manifest, Row, Rows, check_manifest, check_rows, too_many_attempts
from generator.evidence.scoring import Verdict, score_attempt
from generator.evidence.totals import Totals, count_totals, grid_repetitions

Receipt = dict[str, Any]  # formats.RECEIPT

_UNAUTHENTICATED = (
    "Provenance was checked for structure only: nothing here can authenticate that the outputs came from a model."
)
CAVEATS = {
    DEMO: "Authored outputs that demonstrate the checks. No model was run, and no claim about a model follows.",
    PAIRED: f"The caller states that two configurations were run. {_UNAUTHENTICATED}",
    RECORDED: f"The caller states that these configurations were run. {_UNAUTHENTICATED}",
}
_RESTORE = "Restore the receipt if it was edited. If the scorer has changed under it, withdraw it and `rescore`."


def make_receipt(kit: Kit, mode: str, run_id: str, manifest: Manifest | None, source: Rows) -> Receipt:
    """Score rows from `provenance.read_rows` under a manifest from `provenance.read_manifest`.

    The rows become the receipt's own, and gain their verdicts: a copy would double the memory.
    """
    run_slug(run_id)
    ids = check_rows(kit, mode, manifest, source)
    attempts = source.rows
    for row in attempts:
        row.update(_recorded(score_attempt(kit, row)))
    return {
        "format": formats.FORMAT,
        "kit": kit.name,
        "version": kit.version,
        "run_id": run_id,
        "mode": mode,
        "caveat": CAVEATS[mode],
        "generator": __version__,
        "hashes": kit.hashes,
        "manifest": manifest,
        "totals": _totals(kit, manifest, attempts, ids),
        "inputs": _inputs(kit, attempts),
        "attempts": attempts,
    }


def rescore_receipt(old: Receipt, kit: Kit, run_id: str, file: str) -> Receipt:
    """The same outputs under another key. They answer the old questions, so those must be unchanged."""
    asked = dict.fromkeys(row["case_id"] for row in old["attempts"])
    if changed := [case for case in asked if old["inputs"].get(case, "") != kit.input_digests.get(case)]:
        cause = f"the input of case {listed(changed)} has changed or is gone in {kit.ref}"
        raise refusal(file, "inputs", cause, "The outputs answer other questions. Run the kit again instead.")
    if old["manifest"] is not None or old["mode"] != DEMO:
        check_manifest(old["manifest"], old["mode"], file, "manifest")
    return make_receipt(kit, old["mode"], run_id, old["manifest"], Rows(observations(old), file))


def observations(receipt: Receipt) -> list[Row]:
    """The attempts without their verdicts."""
    return [{key: row[key] for key in row if key not in Verdict._fields} for row in receipt["attempts"]]


def dump_receipt(receipt: Receipt) -> bytes:
    """An attempt a line, so that a diff reads well."""
    head = {key: value for key, value in receipt.items() if key not in ("inputs", "attempts")}
    head["manifest"] = json.loads(jsontext.dumps(head["manifest"], sort_keys=True))
    return b'%b,\n  "inputs": %b,\n  "attempts": [\n%b\n  ]\n}\n' % (
        jsontext.dump_document(head).removesuffix(b"\n}\n"),
        jsontext.dump_line(receipt["inputs"]),
        jsontext.dump_rows(receipt["attempts"], first_key="attempt"),
    )


def parse_receipt(data: bytes, file: str) -> Receipt:
    """A receipt's shape only. Nothing in it is to be believed before `verify_receipt`."""
    receipt = jsontext.parse_document(data, file, exact=False)
    if not isinstance(receipt, dict) or not isinstance(receipt.get("attempts"), list):
        raise refusal(file, "", "this is not a receipt", "`assert` and `run` write receipts.")
    if len(receipt["attempts"]) > limits.ATTEMPTS:
        raise too_many_attempts(file)
    if not shapes.fits(receipt, formats.RECEIPT):
        # Explaining is slow, so it gets only the first attempt that is out of shape.
        attempt = formats.RECEIPT["properties"]["attempts"]["items"]
        for index, row in enumerate(receipt["attempts"]):
            shapes.require(row, attempt, file, f"attempts[{index}]")
        shapes.require(receipt | {"attempts": receipt["attempts"][:1]}, formats.RECEIPT, file)
    return receipt


def verify_receipt(receipt: Receipt, kit: Kit, file: str) -> None:
    """The hashes match the kit, the provenance is valid, and scoring again gives the same verdicts and totals."""
    problems = Problems()
    problems.extend(_unbound(receipt, kit, file))
    problems.raise_any()
    mode, manifest, attempts = receipt["mode"], receipt["manifest"], receipt["attempts"]
    if manifest is not None or mode != DEMO:
        check_manifest(manifest, mode, file, "manifest")
    ids = check_rows(kit, mode, manifest, Rows(attempts, file))
    for index, row in enumerate(attempts):
        verdict = _recorded(score_attempt(kit, row))
        if not verdict.items() <= row.items():
            which = f"{shown(row['configuration_id'])}, case {shown(row['case_id'])}, repetition {row['repetition']}"
            wrong = [f"{key} is {shown(row[key])}, not {shown(v)}" for key, v in verdict.items() if row[key] != v]
            cause = f"the recorded verdict differs from scoring again ({which}): {'; '.join(wrong)}"
            problems.add(file, f"attempts[{index}]", cause, _RESTORE)
    problems.raise_any()
    recomputed = {
        "caveat": CAVEATS[mode],
        "totals": _totals(kit, manifest, attempts, ids),
        "inputs": _inputs(kit, attempts),
    }
    if manifest and "run_id" in manifest and "rescored_from" not in receipt:
        recomputed["run_id"] = manifest["run_id"]
    for key, value in recomputed.items():
        for path, recorded, right in _differences(receipt[key], value, (key,)):
            cause = f"the receipt records {shown(recorded)}, but recomputing gives {shown(right)}"
            problems.add(file, shapes.key_path(path), cause, _RESTORE)
    problems.raise_any()


def _unbound(receipt: Receipt, kit: Kit, file: str) -> Iterator[Problem]:
    if (ref := f"{receipt['kit']}/{receipt['version']}") != kit.ref:
        yield Problem(
            file, "kit", f"the receipt is for {ref}, not {kit.ref}", "Move it back, or `rescore --to` this kit."
        )
        return
    for key, digest in receipt["hashes"].items():
        if digest != kit.hashes[key]:
            name = HASHED_FILES.get(key, "kit.yaml or checks.py")
            if key in HASHED_FILES:
                detail = mismatch(kit.files[name], digest)
            else:
                detail = f"expected SHA-256 {digest}, found {kit.hashes[key]}"
                if b"\r\n" in kit.files["kit.yaml"] + kit.files.get("checks.py", b""):
                    detail += "; the line ends are CRLF, which may be the cause"
            cause = f"{kit.folder}/{name} has changed since this receipt was made: {detail}"
            yield Problem(
                file, f"hashes.{key}", cause, f"Restore the file or, if the change is meant, `rescore {file}`."
            )


@cache
def _recorded(verdict: Verdict) -> dict[str, Any]:
    """A verdict as a receipt's row holds it."""
    return {key: list(value) if isinstance(value, tuple) else value for key, value in verdict._asdict().items()}


def _totals(kit: Kit, manifest: Manifest | None, attempts: list[Row], ids: list[str]) -> Totals:
    return count_totals(attempts, ids, len(kit.cases) * grid_repetitions(attempts, manifest))


def _inputs(kit: Kit, attempts: list[Row]) -> dict[str, str]:
    digests = kit.input_digests
    return {row["case_id"]: digests[row["case_id"]] for row in attempts}


def _differences(recorded: Any, right: Any, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any, Any]]:
    if recorded == right:
        return
    if isinstance(recorded, dict) and isinstance(right, dict):
        for key in right | recorded:
            yield from _differences(recorded.get(key), right.get(key), (*path, key))
    elif isinstance(recorded, list) and isinstance(right, list) and len(recorded) == len(right):
        for index, pair in enumerate(zip(recorded, right, strict=True)):
            yield from _differences(*pair, (*path, index))
    else:
        yield path, recorded, right
