"""From a repository to the entries of a plan."""
