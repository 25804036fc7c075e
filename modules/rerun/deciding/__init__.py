"""A person's decision on a plan entry."""
