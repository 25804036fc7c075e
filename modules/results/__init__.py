"""The audit folder, its reports, and what people decide about findings."""
