"""Tweets respelled with look-alike characters that were seen in real abuse."""
