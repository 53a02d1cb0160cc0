"""One module for each file format: how to read it, and how to write it."""
