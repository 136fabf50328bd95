"""A kit's page and the pages of its versions."""
