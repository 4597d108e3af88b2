"""Reads a project's own files, and runs none of them."""
