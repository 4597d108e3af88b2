"""Takes a submission through its graders, to one report."""
