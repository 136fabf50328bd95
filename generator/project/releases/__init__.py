"""The ledger of releases: reading it, checking what it publishes, and appending to it."""
