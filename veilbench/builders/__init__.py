"""Pinned sources, and one folder per corpus."""
