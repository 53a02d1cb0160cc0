"""The papers' experiments as data, their metrics and reports."""
