"""The sheets Threshold and Performance, which judge probabilities against outcomes."""
