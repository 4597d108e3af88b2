"""Shortcuts against the static graders. Each edits only what it must, to mend nothing by chance."""
