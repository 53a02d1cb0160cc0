"""Restore disguised words in languages written in Latin letters, with one fitted model."""
