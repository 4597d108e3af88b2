"""Runs a change in the jail, to see whether it makes a sound task."""
