format: 2
slug: debug/medium_010
kind: debug
name: Order records by several fields
description: '`order_records` must return the "id" of each record, in the order that order_by describes. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: order_records
cases:
  - {args: [[{id: 1, age: 30}, {id: 2}, {id: 3, age: 41}], [-age]], expected: [3, 1, 2]}
  - {args: [[{id: 1, team: b, age: 20}, {id: 2, team: a, age: 50}], [team, age]], expected: [2, 1]}
  - {args: [[{id: 1, age: null}, {id: 2, age: 8}], [age]], expected: [2, 1]}
