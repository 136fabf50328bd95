"""What an author can tell `new` or `add`, so that it need not be inferred."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Choices(NamedTuple):
    task: str | None = None
    output: Literal["json", "text", "tool_calls"] = "json"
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
