"""PDF, LaTeX and Markdown to one Paper."""
