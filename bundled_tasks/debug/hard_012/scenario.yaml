format: 2
slug: debug/hard_012
kind: debug
name: Longest period with a given net change
description: '`longest_period` must return the length of the longest run of consecutive days whose changes sum to target. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: longest_period
cases:
  - {args: [[4, 1, 2, 3, 9], 6], expected: 3}
  - {args: [[2, -2, 5, 1], 6], expected: 4}
  - {args: [[1, 2], 7], expected: 0}
