"""paperaudit."""
