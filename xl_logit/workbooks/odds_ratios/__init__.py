"""The sheet Odds ratios: comparisons, their plot and their words, and the coefficients."""
