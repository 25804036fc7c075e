"""PDF to `Paper`, with PyMuPDF."""
