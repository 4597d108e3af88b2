"""Runs a task's tests for a grade, and watches for tampering."""
