"""Look for a disguise that a model misses, within a budget of queries for each text."""
