"""Inspect's logs: the run, each sample's reply, its scores, and rules that mirror its scorers."""
