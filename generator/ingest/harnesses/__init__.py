"""Readers of other tools' files. Each turns one file into a `Log`, and has one entry in `registry.py`."""
