"""Judges a review against what a task knows of its pull requests."""
