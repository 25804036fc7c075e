"""The edits of findings as changes to the files that they came from."""
