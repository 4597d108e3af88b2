format: 2
slug: debug/medium_003
kind: debug
name: Wrap text
description: '`wrap_text` must break text into lines of at most width characters. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: wrap_text
cases:
  - {args: [deploy the release, 10], expected: [deploy the, release]}
  - {args: [configuration file, 8], expected: [configuration, file]}
  - {args: [it is a new day, 6], expected: [it is, a new, day]}
