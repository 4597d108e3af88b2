"""What Whetstone knows about a language: its source files, and how its tests are run."""
