"""Runs tests by a project's own command, and reads what became of each."""
