"""An approved entry, run within its grant."""
