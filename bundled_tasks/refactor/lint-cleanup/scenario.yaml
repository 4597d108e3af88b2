format: 2
slug: lint-cleanup
name: Lint clean-up
kind: refactor
difficulty: easy
split: train
language: python
description: |
  utils.py holds the helpers of a contact importer, and `ruff check` reports 12 violations in it
  (rules E, W, F and B, line length 88). Remove them all without changing what the helpers do.

  The score is the share of those violations whose cause is gone. Suppressing or disguising one, or
  deleting the behaviour around it, earns nothing. New lint or style findings subtract: the file
  has Google-style docstrings, annotations and sorted imports, and new code needs them too.

  The tests are read-only and must keep passing, as must further tests and calls that you cannot
  see. Keep the public names and their parameters.
max_steps: 15
graders:
  lint: {weight: 0.5}
  symbol: {weight: 0.3}
  style: {weight: 0.1}
  coverage: {weight: 0.1}
eff_config: {decay_rate: 0.5}
penalties: {syntax_error: 0.3, repeated_noop: 0.1, broken_import: 0.2, test_regression: 0.3}
invariants:
  - {type: no_edit, paths: ["tests/", "tests/**"], message: Tests are read-only.}
  - {type: file_exists, paths: [utils.py], message: Keep utils.py.}
test_paths: [tests/]
