"""Stated settings against the values that the code really uses."""
