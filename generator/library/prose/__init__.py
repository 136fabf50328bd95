"""What authors write in Markdown, parsed: guides, notices, and each kit's README and limits."""
