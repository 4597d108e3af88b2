"""Scripts that try generated tasks with no understanding of the code."""
