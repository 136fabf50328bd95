"""Making receipts from attempts, and finding and writing them in a project."""
