"""Reading a kit from the bytes of its files, and its self-test."""
