"""The shortcuts. The registry finds each `Shortcut` in every module here, subpackages included."""
