"""Finds curves, pooled levels and a few pairs, and shrinks them. `search.search` is the way in."""
