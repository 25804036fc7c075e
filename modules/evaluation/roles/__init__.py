"""The baselines and the judges."""
