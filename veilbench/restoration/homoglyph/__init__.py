"""Restore English words that are written with look-alike characters."""
