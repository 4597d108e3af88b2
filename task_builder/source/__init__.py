"""Reads and edits Python source. It is for a task's code, never an agent's."""
