"""Two-way paper-code detection: verification, negotiation and salience filtering."""
