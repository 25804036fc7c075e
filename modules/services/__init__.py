"""What lies outside the machine: models and catalogues."""
