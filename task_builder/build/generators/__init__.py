"""Each generator makes one row of tasks from a prepared project."""
