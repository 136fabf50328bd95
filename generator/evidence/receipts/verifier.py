"""Verifying a receipt: the hashes match the kit, the provenance is valid, and scoring again gives the same result."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from msgspec.structs import asdict

from generator.evidence import jsontext, limits
from generator.evidence.jobs import Spread, serially
from generator.evidence.kits.kit import HASHED_FILES, Kit
from generator.evidence.modes import CAVEATS
from generator.evidence.names import mismatch
from generator.evidence.problems import Problem, Problems, key_path, refusal, shown
from generator.evidence.receipts.parts import Part, Tally, score_part
from generator.evidence.receipts.provenance import Terms, check_manifest
from generator.evidence.receipts.receipt import VERDICT_KEYS, StoredReceipt, scored_with, verdict_in
from generator.evidence.records.receipts import Receipt, RecordedAttempt, StoredPart
from generator.evidence.records.values import Json
from generator.evidence.records.verdicts import Verdict
from generator.evidence.scoring.patterns import time_limit

_Result = TypeVar("_Result")
_RESTORE = "Restore the receipt if it was edited. If the scorer has changed under it, withdraw it and `rescore`."


def verify_receipt(
    stored: StoredReceipt, kit: Kit, job: Callable[[Part], _Result], spread: Spread = serially
) -> list[_Result]:
    """Verify a receipt, and return what `job` made of each of its parts."""
    results: list[_Result] = []
    verify_parts(stored, kit, job, results.append, spread)
    return results


def verify_parts(
    stored: StoredReceipt, kit: Kit, job: Callable[[Part], _Result], keep: Callable[[_Result], None], spread: Spread
) -> None:
    """Verify a receipt. `job` is run on each verified part, and `keep` is given each result, in order.

    The totals are checked last. If this raises, whatever was kept must be thrown away.
    """
    receipt, file = stored.receipt, stored.file
    problems = Problems()
    problems.extend(_differences_from_kit(receipt, kit, file))
    problems.raise_any()
    check_manifest(receipt.manifest, receipt.mode, file)
    terms, whole = Terms(kit, receipt.mode, receipt.manifest), Tally()
    inputs: dict[str, str] = {}

    def verify(placed: tuple[StoredPart | None, slice]) -> tuple[Tally, list[_Result]]:
        part = _verified_part(stored, terms, *placed)
        tally = Tally.of(part, skips_failed_requests=receipt.format >= 3)
        # No job sees a part that exceeds the totals. The totals are then wrong, and the last check says how.
        return tally, [job(part)] if _is_within_totals(tally, receipt, kit) else []

    def add(verified: tuple[Tally, list[_Result]]) -> None:
        tally, results = verified
        whole.add(tally)
        inputs.update(tally.inputs(terms))  # hashed part by part, while the workers score the later parts
        for result in results:
            keep(result)

    spread(verify, _stretches(receipt, kit, file), add)
    _check_totals(receipt, terms, whole, inputs, file)


def repetitions_of(receipt: Receipt, kit: Kit) -> int:
    """How many answers were planned for each case and model, apart from the cases in `repetitions_by_case`."""
    if receipt.manifest and receipt.manifest.repetitions_by_case:
        return receipt.manifest.repetitions or 1
    counts = receipt.totals.configurations[0]
    return (counts.task_acceptance.of + counts.missing_cells) // len(kit.cases)


def _is_within_totals(tally: Tally, receipt: Receipt, kit: Kit) -> bool:
    """Whether a part's models and repetition numbers all fit the receipt's totals. Jobs run on the part assume so."""
    stated = {counts.id for counts in receipt.totals.configurations}
    if not stated or not stated >= tally.configurations.keys():
        return False
    by_case = receipt.manifest.repetitions_by_case if receipt.manifest else {}
    return tally.highest_repetition <= max([repetitions_of(receipt, kit), *by_case.values()])


def _stretches(receipt: Receipt, kit: Kit, file: str) -> list[tuple[StoredPart | None, slice]]:
    """Pair each part of a receipt with the slice of cases that it covers. A one-file receipt's part is None."""
    if not receipt.parts:
        return [(None, slice(0, None))]
    if receipt.totals.attempts > limits.ATTEMPTS:
        raise jsontext.too_many_rows(file)
    stretches: list[tuple[StoredPart | None, slice]] = []
    start = 0
    for part in receipt.parts:
        stretches.append((part, slice(start, start + part.cases)))
        start += part.cases
    if start != len(kit.cases) or any(part.cases % limits.CASES_PER_PAGE for part in receipt.parts[:-1]):
        cause = f"the parts do not divide the {len(kit.cases):,} cases of {kit.ref} into whole pages"
        raise refusal(file, "parts", cause, _RESTORE, "changed")
    return stretches


def _verified_part(stored: StoredReceipt, terms: Terms, stored_part: StoredPart | None, stretch: slice) -> Part:
    rows = stored.rows_of(stored_part)
    # Receipts of formats 1 and 2 were scored with no limit of time, and must go on verifying.
    with time_limit(limits.RECHECKED_PATTERN_SECONDS if stored.receipt.format >= 3 else 0):
        part = score_part(terms, rows, stretch, stored.file)
    problems = Problems()
    for (row, place), result in zip(rows, part.attempts, strict=True):
        if verdict_in(row) != verdict_in(result.verdict):
            problems.add(stored.file, place, _wrong_verdict(row, result.verdict, stored.receipt), _RESTORE, "verdict")
    problems.raise_any()
    return part


def _wrong_verdict(row: RecordedAttempt, right: Verdict, receipt: Receipt) -> str:
    which = f"{shown(row.configuration_id)}, case {shown(row.case_id)}, repetition {row.repetition}"
    wrong = [
        f"{key} is {shown(stated)}, not {shown(value)}"
        for key, stated, value in zip(VERDICT_KEYS, verdict_in(row), verdict_in(right), strict=True)
        if stated != value
    ]
    cause = f"the recorded verdict differs from scoring again ({which}): {'; '.join(wrong)}"
    if receipt.scored_with:
        cause += f". It was scored with {receipt.scored_with}; this is {scored_with()}"
    return cause


def _check_totals(receipt: Receipt, terms: Terms, tally: Tally, inputs: dict[str, str], file: str) -> None:
    pairs: dict[str, tuple[object, object]] = {
        "caveat": (receipt.caveat, CAVEATS[receipt.mode]),
        "totals": (receipt.totals, tally.totals(terms, file)),
        "inputs": (receipt.inputs, inputs),
    }
    if receipt.manifest and receipt.manifest.run_id and not receipt.rescored_from:
        pairs["run_id"] = (receipt.run_id, receipt.manifest.run_id)
    problems = Problems()
    for key, (stated, right) in pairs.items():
        if stated != right:
            for path, found, wanted in _differences(jsontext.plain(stated), jsontext.plain(right), (key,)):
                cause = f"the receipt records {shown(found)}, but recomputing gives {shown(wanted)}"
                problems.add(file, key_path(path), cause, _RESTORE, "verdict")
    problems.raise_any()


def _differences_from_kit(receipt: Receipt, kit: Kit, file: str) -> Iterator[Problem]:
    if receipt.kit_ref != kit.ref:
        cause = f"the receipt is for {receipt.kit_ref}, not {kit.ref}"
        yield Problem(file, "kit", cause, "Move it back, or `rescore --to` this kit.", "changed")
        return
    actual = asdict(kit.hashes)
    for key, digest in asdict(receipt.hashes).items():
        if digest == actual[key]:
            continue
        name = HASHED_FILES.get(key, "kit.yaml or checks.py")
        if key in HASHED_FILES:
            detail = mismatch(kit.files[name], digest)
        else:
            detail = f"expected SHA-256 {digest}, found {actual[key]}"
            if b"\r\n" in kit.files["kit.yaml"] + kit.files.get("checks.py", b""):
                detail += "; the line ends are CRLF, which may be the cause"
        cause = f"{kit.folder}/{name} has changed since this receipt was made: {detail}"
        remedy = f"Restore the file or, if the change is meant, `rescore {file}`."
        yield Problem(file, f"hashes.{key}", cause, remedy, "changed")


def _differences(
    stated: Json, right: Json, path: tuple[str | int, ...]
) -> Iterator[tuple[tuple[str | int, ...], Json, Json]]:
    if stated == right:
        return
    if isinstance(stated, dict) and isinstance(right, dict):
        for key in right | stated:
            yield from _differences(stated.get(key), right.get(key), (*path, key))
    elif isinstance(stated, list) and isinstance(right, list) and len(stated) == len(right):
        for index, (found, wanted) in enumerate(zip(stated, right, strict=True)):
            yield from _differences(found, wanted, (*path, index))
    else:
        yield path, stated, right
