"""What of a workspace is graded, and the task's rules about the rest."""
