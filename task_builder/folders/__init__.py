"""Finds task folders, and writes new ones."""
