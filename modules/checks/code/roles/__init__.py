"""The roles of the code check."""
