"""Applies patches and runs commands under nsjail."""
