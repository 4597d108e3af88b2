"""Splits a function by its data flow alone, as an editor's "extract function" would."""
