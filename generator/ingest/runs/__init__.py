"""Joining the logs of one run into attempts, grades and a manifest. `reader.py` has the steps in order."""
