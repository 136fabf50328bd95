"""The ways in which scoring depends on a kit's format number. All formats share one scorer."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from generator.evidence.problems import Problem
from generator.evidence.records.kits import KitSettings

_NORMAL_STOPS = frozenset({"stop", "end_turn", "stop_sequence", "STOP", "completed"})
_TOOL_STOPS = frozenset({"tool_calls", "tool_use"})


class Conventions(NamedTuple):
    """The ways in which scoring differs between formats."""

    format: int
    normalises: bool  # texts are compared in NFC
    trims: bool  # extracted text loses the white space around it
    matches_labels: bool  # extracted text is replaced by the label in the schema that it equals under its rule
    absent_list_is_empty: bool
    custom_has_parts: bool
    needs_examples: bool  # the self-test reads every case's right answer as a whole output
    has_conversations: bool
    normal_stops: frozenset[str]
    token_cap: int | None  # for a prompt profile that states none


FORMAT_1 = Conventions(
    format=1,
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
# Format 3 only adds features, so it scores as format 2 does.
FORMAT_2 = Conventions(
    format=2,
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
    calls_tools = settings.output == "tool_calls" or "tool_call" in settings.unwrap
    normal_stops = FORMAT_2.normal_stops | _TOOL_STOPS if calls_tools else FORMAT_2.normal_stops
    return FORMAT_2._replace(format=settings.format, normal_stops=normal_stops)


class Feature(NamedTuple):
    """A setting or rule that a kit uses, with the first format number that allows it."""

    since: int  # the first format that has it
    place: str
    name: str


def too_new(features: Iterable[Feature], kit_format: int, file: str) -> Iterator[Problem]:
    """A problem for each of a file's features that the kit's format does not have."""
    for since, place, name in features:
        if since > kit_format:
            remedy = f"Write `format: {since}` in kit.yaml; if the kit is released, in its next version (`revise`)."
            yield Problem(
                file, place, f"{name} needs format {since}, and this kit has format {kit_format}", remedy, "shape"
            )
