"""A run's page, its sections and its badges."""
