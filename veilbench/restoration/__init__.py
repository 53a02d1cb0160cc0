"""Pure functions from disguised text to the edits that restore it."""
