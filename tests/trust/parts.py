"""A run that is kept in three parts, once the limits are made small."""

from generator.evidence import limits
from tests.support.projects import KIT, answer, case, row

PARTS = f"{KIT}/receipts/run-1.parts"
CASES = [case(number) for number in range(1, 211)]
# Backwards, with a page of cases that b never ran, one that nobody ran, retries and every kind of failure.
ROWS = [
    row(n, name, latency_ms=n, source_pass=n % 11 > 0) | ({"output": answer(n, name="Rex")} if n % 7 == 0 else {})
    for n in range(200, 0, -1)
    for name in "ab"
    if not 100 < n <= 150 and (name == "a" or n > 50)
] + [
    row(1, repetition=2, transport_status="timeout", output=None),
    row(60, "b", 2, output="No."),
    row(1, repetition=2, attempt=2),
]


def make_small(monkeypatch):
    monkeypatch.setattr(limits, "SINGLE_RECEIPT_BYTES", 10_000)
    monkeypatch.setattr(limits, "PART_FILE_BYTES", 20_000)
    monkeypatch.setattr("generator.project.receipts.writer._PART_BYTES", 1)
