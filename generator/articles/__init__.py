"""Handles links from prose to results: finds their targets, checks the numbers in their text, and fills in figures."""
