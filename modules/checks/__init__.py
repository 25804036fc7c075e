"""One file per check. Each declares its STEPS."""
