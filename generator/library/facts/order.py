"""Which results of a run can be put in order."""

from generator.figures.figure import Figure
from generator.figures.records import Readout, Summary


def is_complete(summary: Summary, headline: Figure) -> bool:
    """Whether every cell has a verdict. A failed request is one, but a model that never answered shows nothing."""
    has_gaps = headline.caveats.missing_cells or headline.caveats.ungraded
    return not has_gaps and summary.completed > 0 and headline.merit is not None


def best_first(readout: Readout) -> list[str]:
    """The IDs of the complete configurations, as the run's ranking has them."""
    headlines = [(summary, readout.headline_of(summary.id)) for summary in readout.configurations]
    merits = {summary.id: figure.merit or 0 for summary, figure in headlines if is_complete(summary, figure)}
    return sorted(merits, key=lambda name: -merits[name])
