"""A model as one SQL query or one Excel formula, to score where xl_logit is not installed."""
