"""Build, validate, verify, diff and publish a release."""
