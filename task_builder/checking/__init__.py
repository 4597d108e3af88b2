"""`whetstone tasks check`: shows that a task pays for the work and only for it."""
