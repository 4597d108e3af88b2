"""Records the calls that hold a submission to the original code, and measures their strength."""
