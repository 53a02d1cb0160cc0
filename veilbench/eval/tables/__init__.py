"""One file for each table, or for a few that share their runs. registry.py lists them."""
