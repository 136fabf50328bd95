"""What an author can tell `new` or `add` about a new kit, so that it need not be inferred."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Choices(NamedTuple):
    title: str | None = None
    task: str | None = None
    output: Literal["json", "text", "tool_calls"] = "json"
    labels: Sequence[str] = ()  # the fields whose answers come from a closed set
    text: Sequence[str] = ()  # the fields whose answers stay as they are written
    decimal: str | None = None
