"""Turning views into the files of a site."""
