"""Bundles as ZIP files, and the wheel with which a reader verifies them. `evidence.bundle` has the checks."""
