"""A table and the options become cases, and then a design."""
