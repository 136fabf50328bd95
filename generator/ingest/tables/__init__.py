"""Reading the files that people hand in as rows, and writing sheets for them to fill in."""
