"""The figures of a verified run, which the terminal, JSON, pages, badges and citations all show."""
