"""The validated configuration, one file per section."""
