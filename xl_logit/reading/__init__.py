"""Files, DataFrames and cell ranges become one typed table."""
