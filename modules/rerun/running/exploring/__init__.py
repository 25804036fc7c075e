"""A model works out a recipe in the sandbox, and a program replays it."""
