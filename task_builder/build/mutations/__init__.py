"""Small changes to a function that may be bugs."""
