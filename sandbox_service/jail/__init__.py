"""Starts jails and watches them from outside."""
