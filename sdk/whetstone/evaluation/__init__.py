"""Plays a model or a script over many tasks, and reports its scores. It needs the `eval` extra."""
