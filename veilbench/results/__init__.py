"""Stored results: cells, their records, and the reference results. Needs the core install only."""
