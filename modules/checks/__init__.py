"""One package per check. Each declares its `CHECK`."""
