format: 1
slug: till
name: Refactor till
kind: refactor
description: 'Improve the code in till.py without changing what it does: remove lint findings, bring it
  to Google style, and simplify its most complex functions. The score is the share of findings removed,
  and new findings subtract. The tests are read-only, and those that pass now must keep passing. Keep
  the public names and their parameters.'
max_steps: 40
graders:
  lint: {weight: 0.3}
  complexity: {weight: 0.3}
  style: {weight: 0.2}
  coverage: {weight: 0.1}
  symbol: {weight: 0.1}
invariants:
- type: no_edit
  paths: [tests]
  message: Tests are read-only.
source_paths: [till.py]
test_paths: [tests]
python_path: [.]
pytest_args: [-o, addopts=]
