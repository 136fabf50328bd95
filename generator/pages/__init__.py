"""Floor 2: view data, Markdown, citations, charts, and writing the site."""
