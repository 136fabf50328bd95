"""Floor 2: makes attempts. This is the only package that opens a connection."""
