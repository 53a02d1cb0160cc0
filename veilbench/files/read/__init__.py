"""From what a user names as input to rows, texts and labels."""
