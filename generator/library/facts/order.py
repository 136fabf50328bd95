"""Which results of a run can be put in order."""

from generator.figures.records import Readout, Summary
from generator.figures.table import Figure, headline_of


def is_complete(summary: Summary, headline: Figure) -> bool:
    """Whether every cell has a verdict. A failed request is one, but a model that never answered shows nothing."""
    has_gaps = headline.caveats.missing_cells or headline.caveats.ungraded
    return not has_gaps and summary.completed > 0 and headline.share is not None


def best_first(readout: Readout) -> list[str]:
    """The IDs of the complete configurations, as the run's ranking has them."""
    headlines = [(summary, headline_of(readout, summary)) for summary in readout.configurations]
    shares = {summary.id: figure.share or 0 for summary, figure in headlines if is_complete(summary, figure)}
    return sorted(shares, key=lambda name: -shares[name])
