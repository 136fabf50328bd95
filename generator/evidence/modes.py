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
_NOT_CHECKED = "The scoring is checked, but nothing here can prove that the outputs came from a model."
# What the terminal says about each mode.
PLAIN_CAVEATS = {
    DEMO: "These outputs were written to show the checks. No model was run, and no claim about a model follows.",
    PAIRED: f"Whoever made this run states that two models were run. {_NOT_CHECKED}",
    RECORDED: f"Whoever made this run states that these models were run. {_NOT_CHECKED}",
}
# Receipts hold these words, and verifying compares them.
CAVEATS = {
    DEMO: "Authored outputs that demonstrate the checks. No model was run, and no claim about a model follows.",
    PAIRED: f"The caller states that two configurations were run. {_UNAUTHENTICATED}",
    RECORDED: f"The caller states that these configurations were run. {_UNAUTHENTICATED}",
}
