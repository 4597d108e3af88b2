"""Runs the examples in docstrings, on the real function and on its mutants."""
