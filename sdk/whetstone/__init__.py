"""Whetstone's client."""
