"""Strategies for JSON that no tool should have written."""

import copy

from hypothesis import strategies as st

_KEYS = ("choices", "message", "content", "error", "code", "usage", "response", "result", "type", "output", "id")
_SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just("\ud83d")
json_values = st.recursive(
    _SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_KEYS), inner, max_size=3),
    max_leaves=6,
)


def slots(value):
    """Each (container, key) in a document."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@st.composite
def spoiled(draw, examples):
    """A valid document with one value replaced, which reaches deeper than random JSON does."""
    document = copy.deepcopy(draw(st.sampled_from(examples)))
    places = list(slots(document))
    container, key = places[draw(st.integers(0, len(places) - 1))]
    container[key] = draw(json_values)
    return document
