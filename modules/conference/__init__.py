"""Many papers in one folder: where they come from, which are due, and the index of their audits."""
