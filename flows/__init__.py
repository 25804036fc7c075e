"""Prefect flows. They schedule work and hold no logic."""
