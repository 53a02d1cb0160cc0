"""Schemas, and checks across splits and configs."""
