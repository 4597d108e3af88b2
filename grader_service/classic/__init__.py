"""The formulas of the `classic` reward. Nothing here has a part in `score`."""
