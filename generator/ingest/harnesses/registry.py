"""The formats that `import` and `add` read. A new harness needs a reader and one entry here.

The command line lists these names, so a reader is imported only when it is needed.
"""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from generator.evidence.records.values import Json
    from generator.ingest.harnesses.log import Log, LogFile


class Reader(Protocol):
    """The two functions of a reader's module."""

    def recognises(self, first: "dict[str, Json]") -> bool:
        """Whether a file's first JSON object has property names that only this tool writes. It may be cut short."""

    def read(self, source: "LogFile") -> "Log":
        """Read one file. The caller passes the result through `allowlist.screen`."""


class Format(NamedTuple):
    description: str  # for messages
    module: str  # within this package

    @property
    def reader(self) -> Reader:
        return import_module(f"{__package__}.{self.module}")


# A file is tried against the formats in this order.
FORMATS = {
    "promptfoo": Format("promptfoo's results", "promptfoo.log"),
    "inspect": Format("an Inspect log", "inspect.log"),
    "lm-eval": Format("lm-eval's samples", "lm_eval"),
    "deepeval": Format("a test run of DeepEval's", "deepeval"),
    "provider": Format("a provider's replies", "provider"),
}
