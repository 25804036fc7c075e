"""A coding agent as the model: requests and replies are plain files."""
