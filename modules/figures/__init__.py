"""Figures and layout: what the geometry of a PDF shows, and what a vision model sees."""
