"""A run's page, with a module for each of its sections, and a run's badges."""
