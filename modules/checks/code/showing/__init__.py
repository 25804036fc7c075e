"""What the roles see of a repository, and what they can ask for."""
