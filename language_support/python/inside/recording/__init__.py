"""Finds calls that tell a function from its mutants, starting from those its tests make."""
