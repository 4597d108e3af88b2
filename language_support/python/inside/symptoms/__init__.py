"""Writes recorded calls as a user would type them, and shows what they give."""
