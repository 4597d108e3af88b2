format: 2
slug: debug/hard_010
kind: debug
name: Throughput of a pipe network
description: '`max_throughput` must return the greatest flow that a network can carry from source to sink. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: max_throughput
cases:
  - {args: [[[in, a, 5], [a, out, 3], [in, out, 2]], in, out], expected: 5}
  - {args: [[[in, a, 1], [in, b, 1], [a, x, 1], [a, y, 1], [b, x, 1], [x, out, 1], [y, out, 1]], in, out], expected: 2}
  - {args: [[], in, in], raises: ValueError}
