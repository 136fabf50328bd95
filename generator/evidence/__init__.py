"""Floor 0: kits, attempts, verdicts and receipts. Nothing here touches a file, the network or a clock."""
