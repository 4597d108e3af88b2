"""The tasks that every server offers, in a folder for each kind."""
