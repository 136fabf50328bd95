"""Reading a receipt, and its attempts. A large receipt keeps those in separate files, grouped into parts."""

import io
import platform
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from operator import attrgetter

from generator.evidence import jsontext, limits
from generator.evidence.names import mismatch, sha256
from generator.evidence.paths import parts_folder
from generator.evidence.problems import refusal
from generator.evidence.records.attempts import Attempt, Placed
from generator.evidence.records.decoder import read_as, read_each
from generator.evidence.records.receipts import Receipt, RecordedAttempt, ScoredWith, StoredPart
from generator.evidence.records.values import Json
from generator.evidence.records.verdicts import Verdict

# What a receipt's row says of its attempt. A Verdict has the same attributes, so `verdict_in` reads either.
VERDICT_KEYS = tuple(key for key in RecordedAttempt.__struct_fields__ if key not in Attempt.__struct_fields__)
verdict_in: Callable[[RecordedAttempt | Verdict], tuple[object, ...]] = attrgetter(*VERDICT_KEYS)


@cache
def scored_with() -> ScoredWith:
    """The versions of everything outside our own code that can decide a verdict."""
    from importlib.metadata import version  # slow to import, and a receipt that verifies does not need it

    libraries = {name: version(name) for name in ("jiter", "jsonschema-rs", "msgspec", "pyyaml")}
    return ScoredWith(platform.python_version(), unicodedata.unidata_version, libraries)


class StoredReceipt:
    """A receipt whose shape is checked. Nothing in it can be believed until `verifier.verify_receipt` has passed."""

    def __init__(self, data: bytes, file: str, read: Callable[[str], bytes]) -> None:
        """Parse the receipt at path `file`. For a large one, `read` loads each file of attempts, given its path."""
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
        """Return one part's attempts, each with its location for error messages.

        If `part` is None, return the attempts that are in the receipt's own file.
        """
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
        """Yield every attempt with its location for error messages, keeping one part in memory at a time."""
        yield from self.rows_of(None)
        for part in self.receipt.parts:
            yield from self.rows_of(part)

    def attempts(self) -> Iterator[Placed]:
        """The attempts without their verdicts, for scoring anew."""
        for row, place in self.recorded_attempts():
            yield Attempt(**{key: getattr(row, key) for key in Attempt.__struct_fields__}), place


def rows_in_part(data: bytes, file: str) -> Iterator[tuple[int, RecordedAttempt]]:
    """Parse one of a large receipt's JSONL files into pairs of a line number and an attempt."""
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
