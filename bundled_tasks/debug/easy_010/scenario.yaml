format: 2
slug: debug/easy_010
kind: debug
name: Sort release tags
description: '`sort_releases` must return release tags from newest to oldest. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: sort_releases
cases:
  - {args: [[1.0.0, v2.1.0, 1.4.2]], expected: [v2.1.0, 1.4.2, 1.0.0]}
  - {args: [[1.9.0, 1.10.0, 1.2.0]], expected: [1.10.0, 1.9.0, 1.2.0]}
  - {args: [[]], expected: []}
