"""The geometry of SVG charts. The views supply all the text."""
