"""The geometry of SVG charts. It knows nothing of runs or languages, since the views supply all the text."""
