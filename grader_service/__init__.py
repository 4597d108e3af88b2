"""Scores submissions with pluggable graders."""
