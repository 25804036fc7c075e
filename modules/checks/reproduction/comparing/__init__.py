"""A run's numbers against the paper's."""
