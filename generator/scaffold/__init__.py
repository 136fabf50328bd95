"""Writing the first files of a project, a kit or a kit's next version."""
