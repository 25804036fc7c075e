"""Datasets, baselines, judge and metrics."""
