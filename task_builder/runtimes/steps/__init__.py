"""The layers of a runtime, each from the inputs that decide it."""
