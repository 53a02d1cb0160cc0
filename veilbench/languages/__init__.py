"""One record for each language, and which language a text is in."""
