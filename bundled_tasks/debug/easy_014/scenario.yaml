format: 2
slug: debug/easy_014
kind: debug
name: Routes across a warehouse
description: '`count_routes` must count the routes from the top-left to the bottom-right cell of a floor plan. Make it meet the whole contract in its docstring.'
difficulty: easy
split: eval
max_steps: 5
function: count_routes
cases:
  - {args: [['...', '...', '...']], expected: 6}
  - {args: [['...', .#., '...']], expected: 2}
  - {args: [[]], expected: 0}
