"""What people do with findings: ignore them, decide on them, and follow them from draft to draft."""
