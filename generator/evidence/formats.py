"""All that a kit's format decides. There is one scorer, and format 1 is these settings of it."""

from typing import NamedTuple

from generator.evidence.problems import Problem
from generator.evidence.records.kits import KitSettings

_NORMAL_STOPS = frozenset({"stop", "end_turn", "stop_sequence", "STOP", "completed"})
_TOOL_STOPS = frozenset({"tool_calls", "tool_use"})


class Conventions(NamedTuple):
    normalises: bool  # texts are compared in NFC
    trims: bool  # extracted text loses the white space around it
    matches_labels: bool  # extracted text is read as the label of the schema that its rule takes it for
    absent_list_is_empty: bool
    custom_has_parts: bool
    needs_examples: bool  # the self-test reads every case's right answer as a whole output
    has_conversations: bool
    normal_stops: frozenset[str]
    token_cap: int | None  # of a prompt profile that states none


FORMAT_1 = Conventions(
    normalises=False,
    trims=False,
    matches_labels=False,
    absent_list_is_empty=False,
    custom_has_parts=False,
    needs_examples=True,
    has_conversations=False,
    normal_stops=_NORMAL_STOPS,
    token_cap=300,
)
FORMAT_2 = Conventions(
    normalises=True,
    trims=True,
    matches_labels=True,
    absent_list_is_empty=True,
    custom_has_parts=True,
    needs_examples=False,
    has_conversations=True,
    normal_stops=_NORMAL_STOPS | {"eos"},
    token_cap=None,
)


def conventions_of(settings: KitSettings) -> Conventions:
    if settings.format == 1:
        return FORMAT_1
    if settings.output == "tool_calls" or "tool_call" in settings.unwrap:
        return FORMAT_2._replace(normal_stops=FORMAT_2.normal_stops | _TOOL_STOPS)
    return FORMAT_2


def needs_format_2(file: str, place: str, feature: str) -> Problem:
    remedy = "Write `format: 2` in kit.yaml; if the kit is released, in its next version (`revise`)."
    return Problem(file, place, f"{feature} needs format 2, and this kit has format 1", remedy, "shape")
