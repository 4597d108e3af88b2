format: 2
slug: debug/medium_008
kind: debug
name: Rate-limit requests
description: '`rejected_requests` must return the indexes of the requests that a per-client rate limit rejects. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: rejected_requests
cases:
  - {args: [[[0, a], [1, b], [2, a]], 1, 10], expected: [2]}
  - {args: [[[0, a], [10, a]], 1, 10], expected: []}
  - {args: [[[0, a], [7, a], [12, a]], 1, 10], expected: [1]}
