"""Small summaries of kits and runs, from which pages are made after the full files have left memory."""
