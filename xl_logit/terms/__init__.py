"""The language of terms: their parts, model formulas, and the equation that scores rows."""
