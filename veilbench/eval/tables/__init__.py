"""One file for each table, or for a few that share their runs. eval/registry.py lists them."""
