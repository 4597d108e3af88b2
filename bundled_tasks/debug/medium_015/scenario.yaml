format: 2
slug: debug/medium_015
kind: debug
name: Normalise a path
description: '`normalise_path` must return the shortest equivalent of a slash-separated path. Make it meet the whole contract in its docstring.'
difficulty: medium
split: eval
max_steps: 5
function: normalise_path
cases:
  - {args: [/srv//app/./logs/../data/], expected: /srv/app/data}
  - {args: [../../lib], expected: ../../lib}
  - {args: [src/..], expected: .}
