"""Pure functions from text to the edits that disguise it."""
