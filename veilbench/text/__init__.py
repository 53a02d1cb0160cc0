"""Edits, keyed randomness and Hangul. Imports nothing else of ours."""
