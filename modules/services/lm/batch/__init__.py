"""Requests in batches: as files that the user carries, or sent to the provider by us."""
