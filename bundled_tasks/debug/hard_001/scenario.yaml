format: 2
slug: debug/hard_001
kind: debug
name: Fastest delivery times
description: '`delivery_times` must map each place reachable from the depot to the least time needed to get there. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: delivery_times
cases:
  - {args: [[[a, b, 4], [b, c, 3]], a], expected: {a: 0, b: 4, c: 7}}
  - {args: [[[a, c, 10], [a, b, 2], [b, c, 3]], a], expected: {a: 0, c: 5, b: 2}}
  - {args: [[[a, b, -1]], a], raises: ValueError}
