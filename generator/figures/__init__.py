"""Floor 1: verified results in, figures out. The terminal, JSON, pages, badges and citations all show these."""
