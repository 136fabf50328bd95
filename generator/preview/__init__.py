"""Floor 2: a site kept in memory, rebuilt on each save and served on loopback. It is handed what renders it."""
