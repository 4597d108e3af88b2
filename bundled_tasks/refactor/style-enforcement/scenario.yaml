format: 2
slug: style-enforcement
name: Style enforcement
kind: refactor
difficulty: medium
split: train
language: python
description: |
  timesheet.py and payroll.py work, but they predate the team's move to Google's Python style.
  Bring both in line without changing what they do:

  - naming, import order and whitespace follow PEP 8;
  - every module and public class, method and function has a Google-style docstring that says more
    than its name, with Args and Returns sections that match the signature (private helpers need none);
  - every parameter and return value, private ones too, has a specific annotation (not `Any` or `object`);
  - no function has a McCabe complexity above 10.

  The score is the share of the starting violations whose cause is gone, and 95% is a pass.
  `ruff check` shows most of them; the style grader's feedback also covers what ruff misses.
  Suppressing a violation, filler text and deleted behaviour earn nothing. New style or lint findings
  (rules E, W, F and B, line length 88; there are none now) subtract.

  The tests are read-only and must keep passing, as must further tests and calls that you cannot
  see. Keep the public names and their parameters; locals and private helpers are yours
  to rename.
max_steps: 25
graders:
  style: {weight: 0.6}
  lint: {weight: 0.2}
  coverage: {weight: 0.15}
  symbol: {weight: 0.05}
eff_config: {decay_rate: 0.5}
penalties: {syntax_error: 0.3, repeated_noop: 0.1, broken_import: 0.2, test_regression: 0.3}
invariants:
  - {type: no_edit, paths: ["tests/", "tests/**"], message: Tests are read-only.}
  - {type: file_exists, paths: [timesheet.py, payroll.py], message: Keep timesheet.py and payroll.py.}
test_paths: [tests/]
