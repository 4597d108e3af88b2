"""The `classic` reward of each kind, kept for comparison with earlier environments.

The graders supply the measures. The formulas that turn them into a step's reward are all here.
"""
