format: 2
slug: debug/hard_002
kind: debug
name: Fund projects within a budget
description: '`best_portfolio` must return the greatest total benefit that a budget can fund. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: best_portfolio
cases:
  - {args: [[[4, 5], [5, 8], [6, 9]], 9], expected: 13}
  - {args: [[[2, 5], [5, 6]], 7], expected: 11}
  - {args: [[[3, 4]], -1], raises: ValueError}
