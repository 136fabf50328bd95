"""Rankings and their charts. These views work on any page, so that a guide can embed them."""
