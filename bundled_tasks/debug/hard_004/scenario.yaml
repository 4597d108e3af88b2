format: 2
slug: debug/hard_004
kind: debug
name: Measure disorder in a ranking
description: '`count_inversions` must count the pairs of positions in a ranking whose numbers are out of order. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: count_inversions
cases:
  - {args: [[1, 3, 2, 4]], expected: 1}
  - {args: [[3, 4, 1, 2]], expected: 4}
  - {args: [[2, 2, 2]], expected: 0}
