"""Finds the names, strings and definitions in an edit, from its text alone."""
