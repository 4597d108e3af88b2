"""Edits to a function's text that keep its behaviour, its comments and its layout."""
