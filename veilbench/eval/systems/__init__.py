"""What the tables compare: classifiers, restorers and language models."""
