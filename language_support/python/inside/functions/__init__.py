"""Makes cases for functions that have been cut out of their project."""
