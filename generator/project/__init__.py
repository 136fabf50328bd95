"""Floor 1: a project on disk, with its kits, receipts, ledger and bundles."""
