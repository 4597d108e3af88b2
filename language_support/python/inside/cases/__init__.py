"""Calls a small program on its cases, each in a process of its own."""
