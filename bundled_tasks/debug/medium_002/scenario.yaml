format: 2
slug: debug/medium_002
kind: debug
name: Resolve a Range header
description: '`resolve_range` must return the [first, last] byte offsets that a Range header selects from a file. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: resolve_range
cases:
  - {args: [bytes=200-, 1000], expected: [200, 999]}
  - {args: [bytes=-500, 120], expected: [0, 119]}
  - {args: [bytes=0-99, 1000], expected: [0, 99]}
