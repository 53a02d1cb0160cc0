"""English disguises: which words to target, and what to do to each."""
