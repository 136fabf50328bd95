"""A static site generator for model evaluations that a sceptical reader can check."""

__version__ = "0.3.0"
