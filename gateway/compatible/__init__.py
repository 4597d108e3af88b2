"""The prefixes at which clients of four earlier environments work unchanged."""
