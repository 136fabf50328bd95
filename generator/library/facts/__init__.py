"""What is kept of a kit or a receipt once it has left memory: small, and in no language."""
