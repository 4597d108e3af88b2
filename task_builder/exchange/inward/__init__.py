"""Turns the tasks of other formats into verified repairs."""
