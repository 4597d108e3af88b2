"""`whetstone tasks mine`: verified repair tasks from the commits of a git repository."""
