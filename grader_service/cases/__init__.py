"""Calls a small program on its cases in the jail, and judges the results outside it."""
