"""Disguises that people wrote, in one schema with aligned edits."""
