format: 2
slug: debug/hard_007
kind: debug
name: Shortest search snippet
description: '`shortest_snippet` must return the shortest run of words in a text that holds every word of a query. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: shortest_snippet
cases:
  - {args: [the disk on the node is full, disk full], expected: [1, 7]}
  - {args: [error in job error on disk, error disk], expected: [3, 6]}
  - {args: [all good, error], expected: null}
