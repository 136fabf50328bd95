"""Interface strings, and how each language writes numbers, dates and figures."""
