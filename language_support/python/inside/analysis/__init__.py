"""Reads one source file at a time, and reports its facts to the static graders."""
