"""Citations: resolving the links in prose, checking their text, and writing what they cite."""
