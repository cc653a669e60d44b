"""A model as one formula of Excel 2016, for a row of a table."""
