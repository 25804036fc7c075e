"""The role that extracts claims."""
