format: 2
slug: debug/medium_004
kind: debug
name: Latency percentile
description: '`percentile` must return a percentile of latency samples, interpolating linearly between them. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: percentile
cases:
  - {args: [[30, null, 10, 20], 50], expected: 20.0}
  - {args: [[0, 10, 20], 50], expected: 10.0}
  - {args: [[10, 20], 25], expected: 12.5}
