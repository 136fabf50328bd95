"""Reading the files of results that `add` is given, and joining their rows to cases."""
