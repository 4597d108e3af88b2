"""Runs a project's tests for the builder, and measures them."""
