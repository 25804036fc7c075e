"""Approved experiments, run in a sandbox."""
