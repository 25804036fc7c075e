"""Model choice, budgets, stored answers and batch files."""
