"""Fills each row with admitted tasks, and keeps count of the attempts."""
