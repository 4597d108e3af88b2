format: 2
slug: debug/hard_015
kind: debug
name: Join two tables on a key
description: '`join_rows` must return the inner join of two tables of [key, value] rows. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: eval
max_steps: 5
function: join_rows
cases:
  - {args: [[[2, bo], [1, ada]], [[1, red], [2, blue], [2, green]]], expected: [[1, ada, red], [2, bo, blue], [2, bo, green]]}
  - {args: [[[1, ada], [1, cy]], [[1, red]]], expected: [[1, ada, red], [1, cy, red]]}
  - {args: [[[1, ada]], [[3, red]]], expected: []}
