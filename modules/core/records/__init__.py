"""Frozen types that every other module shares."""
