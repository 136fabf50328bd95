"""Which column of a table holds what: the question, the key, the reply or a verdict."""
