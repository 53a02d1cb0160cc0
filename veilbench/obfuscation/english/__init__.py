"""The techniques for English. Those that need no English sounds serve every Latin script."""
