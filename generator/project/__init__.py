"""A project on disk: its files, its ledger of releases, its notices and its worker processes."""
