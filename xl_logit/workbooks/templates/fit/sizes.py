"""How much fit.xlsx has room for."""

COLUMNS = 60
MOST_PREDICTORS = 32
MOST_LEVELS = 12
MOST_TERMS = 40
TERMS = MOST_TERMS + 1
"""The intercept is term 1."""
