"""The reference list against the text, and against the catalogues."""
