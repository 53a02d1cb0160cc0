"""Dataset cards, their figures and Croissant metadata."""
