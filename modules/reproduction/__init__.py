"""Plan, approval, sandbox and comparison."""
