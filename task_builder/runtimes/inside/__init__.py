"""Runs in the jail, on a runtime's own Python, which may be as old as 3.6."""
