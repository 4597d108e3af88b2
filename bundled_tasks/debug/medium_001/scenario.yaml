format: 2
slug: debug/medium_001
kind: debug
name: Merge ranges
description: '`merge_ranges` must return the fewest ranges that cover the same positions, in ascending order. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: merge_ranges
cases:
  - {args: [[[5, 8], [1, 3], [3, 4]]], expected: [[1, 4], [5, 8]]}
  - {args: [[[1, 10], [2, 4]]], expected: [[1, 10]]}
  - {args: [[[1, 2], [6, 6]]], expected: [[1, 2]]}
