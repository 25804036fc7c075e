"""Two-way paper-code detection: the finders, the hearing and its outcome."""
