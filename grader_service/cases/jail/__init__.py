"""Runs only in the jail, as the package `whetstone_cases`. The service never imports it."""
