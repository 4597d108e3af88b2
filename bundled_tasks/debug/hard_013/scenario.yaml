format: 2
slug: debug/hard_013
kind: debug
name: Latency between all sites
description: '`latency_table` must return the lowest total latency from every site to every other, as a matrix. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: eval
max_steps: 5
function: latency_table
cases:
  - {args: [3, [[0, 1, 2], [1, 2, 3], [0, 2, 9]]], expected: [[0, 2, 5], [null, 0, 3], [null, null, 0]]}
  - {args: [4, [[0, 3, 1], [3, 2, 1], [2, 1, 1]]], expected: [[0, 3, 2, 1], [null, 0, null, null], [null, 1, 0, null], [null, 2, 1, 0]]}
  - {args: [2, []], expected: [[0, null], [null, 0]]}
