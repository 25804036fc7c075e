"""The roles that plan and assist a reproduction."""
