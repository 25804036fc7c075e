"""Builds the graph of steps from the config, runs it and merges the results."""
