"""English tweets under six obfuscation techniques and three policies."""
