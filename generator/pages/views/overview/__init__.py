"""The pages that span all kits: the home page, the models, the lists of runs and releases, and the feed."""
