"""What authors write: Markdown, and the citations in it."""
