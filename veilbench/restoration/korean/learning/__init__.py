"""The parts of `fit.py`. Nothing here is imported to restore a text."""
