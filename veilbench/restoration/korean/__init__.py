"""Restores disguised Korean: undo each rule, and let a language model choose the reading."""
