"""Runs a task's pytest suite in the jail, and compares the outcome with the task's start."""
