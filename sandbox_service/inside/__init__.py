"""Runs inside nsjail, on the standard library alone."""
