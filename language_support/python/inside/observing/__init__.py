"""Watches functions while the tests run, and finds examples for their docstrings."""
