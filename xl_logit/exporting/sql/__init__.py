"""A model as one SELECT. sqlglot spells and quotes it for each database."""
