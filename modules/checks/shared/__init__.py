"""What several checks use. It names none of them."""
