format: 2
slug: module-decompose
name: Module decomposition
kind: refactor
difficulty: hard
split: train
language: python
description: |
  fulfilment.py runs a warehouse's daily dispatch. Its functions have grown hard to follow (mean
  cyclomatic complexity about 18, the worst 42) and slow on large days. Restructure it without
  changing what it does. You may add helpers, classes and modules.

  The score is the share removed of two sorts of finding:

  - complexity above 10 in any function, as `radon cc -s` counts it, with nested functions, lambdas
    and local classes counted as part of their parent;
  - work that grows faster than it needs to, also when it sits in a helper that a loop calls: nested
    loops over independent collections, sorting or linear search in a loop, building a string with
    `+=` in a loop, and branching recursion without memoization. Looping over an item's own parts,
    such as an order's lines, is fine.

  Hiding a finding or deleting behaviour earns nothing. New findings subtract, and so do lint
  violations (rules E, W, F and B, line length 88; there are none now).

  The tests are read-only and must keep passing, as must further tests and calls that you cannot
  see. The public names must stay importable from where they are, with the same
  parameters.
max_steps: 30
graders:
  complexity: {weight: 0.65}
  coverage: {weight: 0.2}
  lint: {weight: 0.1}
  symbol: {weight: 0.05}
eff_config: {decay_rate: 0.5}
penalties: {syntax_error: 0.3, repeated_noop: 0.1, broken_import: 0.2, test_regression: 0.3}
invariants:
  - {type: no_edit, paths: ["tests/", "tests/**"], message: Tests are read-only.}
  - {type: file_exists, paths: [fulfilment.py, models.py], message: Keep fulfilment.py and models.py.}
test_paths: [tests/]
