"""Writes annotations and docstrings from what a test run shows."""
