"""Deciding which column of a table holds the question, the expected answer, the reply or a verdict."""
