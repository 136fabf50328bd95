"""A receipt as bytes: making its head, writing it with its attempts, and reading it back."""

import io
import json
import platform
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec import structs

from generator import __version__
from generator.evidence import jsontext, limits
from generator.evidence.modes import CAVEATS
from generator.evidence.names import mismatch, run_slug, sha256
from generator.evidence.problems import refusal
from generator.evidence.receipts.parts import Scored
from generator.evidence.receipts.provenance import Terms, manifest_document
from generator.evidence.receipts.rows import Placed
from generator.evidence.receipts.totals import Tally
from generator.evidence.records.attempts import Attempt
from generator.evidence.records.decoder import read_as, read_each
from generator.evidence.records.receipts import Origin, Receipt, RecordedAttempt, ScoredWith, StoredPart
from generator.evidence.records.values import FORMAT, Json
from generator.evidence.records.verdicts import Outcome, Verdict

SCORED_WITH = ScoredWith(platform.python_version(), unicodedata.unidata_version)


class StatedVerdict(NamedTuple):
    """What a receipt's row says of its attempt."""

    outcome: Outcome
    parsed: bool
    schema_pass: bool
    task_pass: bool | None
    failed_fields: tuple[str, ...]
    needs_review: tuple[str, ...]


def verdict_to_state(verdict: Verdict) -> StatedVerdict:
    return _verdict_to_state(verdict.outcome, verdict.failed_fields, verdict.needs_review)


@lru_cache(maxsize=4096)
def _verdict_to_state(outcome: Outcome, failed: tuple[str, ...], needs_review: tuple[str, ...]) -> StatedVerdict:
    verdict = Verdict(outcome)
    return StatedVerdict(outcome, verdict.parsed, verdict.schema_pass, verdict.task_pass, failed, needs_review)


def verdict_stated_in(row: RecordedAttempt) -> tuple[object, ...]:
    """In the order of a StatedVerdict."""
    return row.outcome, row.parsed, row.schema_pass, row.task_pass, row.failed_fields, row.needs_review


def without_verdict(row: RecordedAttempt) -> Attempt:
    return Attempt(**{key: getattr(row, key) for key in Attempt.__struct_fields__})


def make_head(terms: Terms, run_id: str, tally: Tally, origin: Origin | None, file: str) -> Receipt:
    """A receipt less its attempts. `file` is where they came from, for messages."""
    run_slug(run_id)
    return Receipt(
        format=FORMAT,
        kit=terms.kit.name,
        version=terms.kit.version,
        run_id=run_id,
        mode=terms.mode,
        caveat=CAVEATS[terms.mode],
        generator=__version__,
        scored_with=SCORED_WITH,
        hashes=terms.kit.hashes,
        manifest=terms.manifest,
        totals=tally.totals(terms, file),
        rescored_from=origin,
        inputs=tally.inputs(terms),
    )


def dump_attempts(attempts: Iterable[Scored]) -> list[bytes]:
    """Each as one line of JSON with its verdict, less the line end."""
    ending = cache(lambda verdict: _dump_verdict(verdict_to_state(verdict)))  # most attempts share their verdict
    return [jsontext.dump_record(result.attempt)[:-1] + ending(result.verdict) for result in attempts]


@lru_cache(maxsize=4096)
def _dump_verdict(stated: StatedVerdict) -> bytes:
    """As the last members of an attempt's object."""
    return b", " + jsontext.dump_line(stated._asdict())[1:]


def dump_receipt(head: Receipt, attempts: list[bytes]) -> bytes:
    """`attempts` go one a line, so that a diff reads well. A receipt in parts has none."""
    document = jsontext.plain(structs.replace(head, inputs={}, manifest=None))
    del document["inputs"]
    if head.manifest:
        document["manifest"] = json.loads(jsontext.dumps(manifest_document(head.manifest), sort_keys=True))
    lines = [
        jsontext.dump_document(document).removesuffix(b"\n}\n"),
        b'  "inputs": ' + jsontext.dump_line(head.inputs),
    ]
    if attempts:
        lines += [b'  "attempts": [\n' + attempts[0], *attempts[1:]]
        lines[-1] += b"\n  ]"
    lines[-1] += b"\n}\n"
    return b",\n".join(lines)  # the one copy of all the attempts


def parts_folder(receipt_file: str) -> str:
    """A large receipt's attempts lie in this folder beside it."""
    return receipt_file.removesuffix(".json") + ".parts"


class StoredReceipt:
    """A receipt's shape only. Nothing in it is to be believed before `verifying.verify_receipt`."""

    def __init__(self, data: bytes, file: str, read: Callable[[str], bytes]) -> None:
        """`read` gives the bytes of a part, by a path in the same terms as `file`."""
        self.data = data
        self.file = file
        self.receipt = _parse_receipt(data, file)
        self._read = read

    @property
    def part_files(self) -> list[str]:
        return [self.part_file(name) for part in self.receipt.parts for name in part.files]

    def part_file(self, name: str) -> str:
        return f"{parts_folder(self.file)}/{name}"

    def rows_of(self, part: StoredPart | None) -> list[tuple[RecordedAttempt, str]]:
        """With their places: the attempts of one part or, with None, of a receipt that is one file."""
        if part is None:
            return [(row, f"attempts[{index}]") for index, row in enumerate(self.receipt.attempts)]
        rows = []
        for name, digest in part.files.items():
            file = self.part_file(name)
            data = self._read(file)
            if sha256(data) != digest:
                cause = f"it does not match {self.file}: {mismatch(data, digest)}"
                raise refusal(file, "", cause, "Restore it, or make the receipt again.", "changed")
            rows += [(row, f"{name}, line {line}") for line, row in rows_in_part(data, file)]
        return rows

    def recorded_attempts(self) -> Iterator[tuple[RecordedAttempt, str]]:
        """Every attempt with its place, one part in memory at a time."""
        yield from self.rows_of(None)
        for part in self.receipt.parts:
            yield from self.rows_of(part)

    def attempts(self) -> Iterator[Placed]:
        """Without their verdicts, for scoring anew."""
        return ((without_verdict(row), place) for row, place in self.recorded_attempts())


def rows_in_part(data: bytes, file: str) -> Iterator[tuple[int, RecordedAttempt]]:
    """With their line numbers."""
    lines, rows = [], []
    for line, row in jsontext.parse_lines(io.BytesIO(data), file, exact=False):
        lines.append(line)
        rows.append(row)
    return zip(lines, read_each(RecordedAttempt, rows, file, lambda index: f"line {lines[index]}"), strict=True)


def _parse_receipt(data: bytes, file: str) -> Receipt:
    document: Json = jsontext.parse_document(data, file, exact=False)
    if not isinstance(document, dict) or not isinstance(document.get("attempts", document.get("parts")), list):
        raise refusal(file, "", "this is not a receipt", "`assert` and `run` write receipts.", "shape")
    rows = document.pop("attempts", [])
    if len(rows) > limits.ATTEMPTS:
        raise jsontext.too_many_rows(file)
    receipt = read_as(Receipt, document, file)
    if receipt.parts and (rows or receipt.format == 1):
        cause = "a receipt has either `attempts` or `parts`, and one of format 1 has `attempts`"
        raise refusal(file, "parts", cause, "Restore the receipt.", "shape")
    receipt.attempts = read_each(RecordedAttempt, rows, file, "attempts[{}]".format)
    return receipt
