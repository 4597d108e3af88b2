"""End-to-end speed, each figure as a ratio to a baseline from the same run."""
