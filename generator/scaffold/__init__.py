"""Floor 2: the first files of a project, a kit or a next version."""
