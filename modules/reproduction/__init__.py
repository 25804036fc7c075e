"""Level 3: plan the experiments, run those that a person approves in a sandbox, and compare the numbers."""
