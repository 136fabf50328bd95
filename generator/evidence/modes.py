"""The modes of a receipt, which say whether its outputs were written by hand or came from models.

`--help` loads this, so it imports nothing heavy.
"""

from typing import Literal, get_args

Mode = Literal["assertion_demo_verified", "paired_run_verified", "recorded_run_verified"]
MODES: tuple[Mode, ...] = get_args(Mode)
DEMO, PAIRED, RECORDED = MODES

_UNAUTHENTICATED = (
    "Provenance was checked for structure only: nothing here can authenticate that the outputs came from a model."
)
# Receipts hold these words, and verifying compares them.
CAVEATS = {
    DEMO: "Authored outputs that demonstrate the checks. No model was run, and no claim about a model follows.",
    PAIRED: f"The caller states that two configurations were run. {_UNAUTHENTICATED}",
    RECORDED: f"The caller states that these configurations were run. {_UNAUTHENTICATED}",
}
