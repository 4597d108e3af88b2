format: 2
slug: debug/medium_009
kind: debug
name: Split a command line
description: '`split_arguments` must split a command line into its arguments. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: split_arguments
cases:
  - {args: [cp "my notes.txt" backup], expected: [cp, my notes.txt, backup]}
  - {args: [echo "it's done"], expected: [echo, it's done]}
  - {args: [tag -m "" v1], expected: [tag, -m, '', v1]}
