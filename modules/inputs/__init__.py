"""Files, archives and addresses, read into a `Paper` and a `Repo`."""
