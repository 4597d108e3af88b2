"""Writes what the agent is told about a change."""
