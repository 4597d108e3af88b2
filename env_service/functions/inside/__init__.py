"""Runs only in the jail, as the package `whetstone_splice`. The service never imports it."""
