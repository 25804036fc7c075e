"""Find where a paper disagrees with its code, its numbers, its references and its rerun experiments."""

__version__ = "0.1.0"
