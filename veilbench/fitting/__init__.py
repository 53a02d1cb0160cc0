"""Refits the statistics that ship with the restorers."""
