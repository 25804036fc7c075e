"""The roles of the literature check."""
