"""The preview of `serve`: a site that is kept in memory, rebuilt on each save and served on loopback."""
