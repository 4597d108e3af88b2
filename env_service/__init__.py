"""Plays episodes: the state machine, the task kinds and the store."""
