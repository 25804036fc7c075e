"""Where each entry stands, from the approvals and runs on record."""
