"""Which results of a run can be put in order."""

from generator.figures.figure import Figure
from generator.figures.records import Summary


def is_complete(summary: Summary, headline: Figure) -> bool:
    """Whether every cell has a verdict. A failed request is one, but a model that never answered shows nothing."""
    has_gaps = headline.caveats.missing_cells or headline.caveats.ungraded
    return not has_gaps and summary.completed > 0 and headline.merit is not None
