"""Claims about other work, against sources that were fetched."""
