"""From rows to a file that appears only when it is complete."""
