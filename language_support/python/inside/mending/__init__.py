"""Repairs code without reading it: tries changes until the visible checks pass."""
