"""Reads where a project's names are defined and used, for the `structure` grader."""
