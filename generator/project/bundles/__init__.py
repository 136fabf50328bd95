"""Writing and reading bundles (the ZIP files of a run's evidence), and packing the wheel that verifies them.

The checks themselves are in `evidence.bundle`.
"""
