"""Sends a kit's cases to models and records the replies. No other package connects to another machine."""
