"""Input on its way to a reader: text files, archives, downloads and git."""
