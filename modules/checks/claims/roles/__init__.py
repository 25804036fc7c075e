"""The roles that extract and complete claims."""
