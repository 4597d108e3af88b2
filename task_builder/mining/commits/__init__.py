"""Reads a history, chooses the changes worth trying, and splits each into its parts."""
