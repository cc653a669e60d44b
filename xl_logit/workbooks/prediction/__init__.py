"""The sheets What if and Score: from a typed or pasted case to its probability."""
