"""The kernel: kits, scoring, receipts and bundles. It takes bytes, gives verdicts, and touches no file or network."""
