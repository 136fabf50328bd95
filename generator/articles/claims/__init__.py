"""Reading what a sentence claims, and holding that to the figure that it cites."""
