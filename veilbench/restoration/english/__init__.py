"""Restore English: propose words by undoing each disguise, and keep the likeliest reading."""
