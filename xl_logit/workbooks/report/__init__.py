"""The report of a fitted model, and the scoring of new rows from a saved one."""
