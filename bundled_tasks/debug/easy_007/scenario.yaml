format: 2
slug: debug/easy_007
kind: debug
name: Hops across a network
description: '`hop_counts` must map each host reachable from origin to the fewest links needed to reach it. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: hop_counts
cases:
  - {args: [[[a, b], [c, b]], a], expected: {a: 0, b: 1, c: 2}}
  - {args: [[[a, b], [b, c], [c, d], [d, e], [e, a]], a], expected: {a: 0, b: 1, e: 1, c: 2, d: 2}}
  - {args: [[], a], expected: {a: 0}}
