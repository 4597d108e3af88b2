"""The parts of a step: checking an action, putting it to its kind, and paying for it."""
