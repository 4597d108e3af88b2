"""Finds what a project runs on, and builds it as a runtime."""
