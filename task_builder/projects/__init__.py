"""Gets a Python project and reads how it is laid out, without running any of its code."""
