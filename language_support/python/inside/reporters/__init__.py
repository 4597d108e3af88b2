"""Loaded into a project's own test runner. They need only the standard library of Python 3.6."""
