"""Notices: corrections, disputes, withdrawals and removals, and what each applies to."""
