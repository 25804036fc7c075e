"""What the code uses, found by reading it. Nothing is executed."""
