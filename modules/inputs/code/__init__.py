"""A folder, archive or git URL to one Repo, and search over it."""
