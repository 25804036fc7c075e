"""DSPy signatures, one file per role."""
