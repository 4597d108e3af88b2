"""Compares a submission's structure with the changes that its task states."""
