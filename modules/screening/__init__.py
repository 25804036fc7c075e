"""Rules that read the paper alone."""
