"""A user's model on a user's data."""
