"""The parts of an exported verifier. They run in the task's image, in the jail or elsewhere."""
