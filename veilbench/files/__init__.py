"""Users' tables, read and written in shards."""
