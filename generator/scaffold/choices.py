"""What an author can tell `new`, so that it need not infer it."""

from collections.abc import Sequence
from typing import NamedTuple


class Choices(NamedTuple):
    task: str | None = None
    output: str = "json"
    # Columns.
    input: Sequence[str] = ()
    expected: Sequence[str] = ()
    ignore: Sequence[str] = ()
    id: str | None = None
    class_name: str | None = None
    rationale: str | None = None
    # Fields of the answer.
    labels: Sequence[str] = ()
    text: Sequence[str] = ()
    decimal: str | None = None
