"""Judges annotations with the type checker ty."""
