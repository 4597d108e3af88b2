"""Which tasks this server offers, and their content."""
