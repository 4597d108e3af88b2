format: 2
slug: debug/hard_009
kind: debug
name: Running median
description: '`running_medians` must return the median of the readings so far, after each one arrives. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: running_medians
cases:
  - {args: [[1, 5, 3, 9]], expected: [1, 3.0, 3, 4.0]}
  - {args: [[8, 2, 1, 6]], expected: [8, 5.0, 2, 4.0]}
  - {args: [[4]], expected: [4]}
