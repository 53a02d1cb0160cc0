"""Texts that hide nothing, and the abusive words that a restorer must not put in them."""
