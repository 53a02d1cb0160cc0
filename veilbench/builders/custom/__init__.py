"""A user's own labelled texts as a release, defined by a small TOML file."""
