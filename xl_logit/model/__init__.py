"""A fitted model and all that follows from it, as numbers. `findings.Findings` is the way in."""
