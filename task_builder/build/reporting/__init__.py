"""Audits a finished build, and says what it made."""
