"""Reads untrusted source. It runs only in the jail, and the service never imports it."""
