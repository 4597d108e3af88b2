"""Runs a task's tests and recorded calls, and compares what comes of them with the start."""
