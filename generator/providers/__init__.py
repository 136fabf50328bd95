"""Providers' replies, errors, token counts and prices, and the shapes of their secrets."""
