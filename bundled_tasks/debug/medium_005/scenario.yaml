format: 2
slug: debug/medium_005
kind: debug
name: Fill an order with packs
description: '`fewest_packs` must return the fewest packs that add up to exactly the ordered quantity. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: fewest_packs
cases:
  - {args: [[1, 3, 4], 6], expected: 2}
  - {args: [[6, 12], 0], expected: 0}
  - {args: [[10, 4, 1], 6], expected: 3}
