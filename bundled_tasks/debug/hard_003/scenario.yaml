format: 2
slug: debug/hard_003
kind: debug
name: Find a motif in a sequence
description: '`find_motif` must return every index at which a motif starts in a sequence, in ascending order. Make it meet the whole contract in its docstring. Also explain the root cause of the failure.'
difficulty: hard
split: train
max_steps: 5
function: find_motif
cases:
  - {args: [gatatatc, tat], expected: [2, 4]}
  - {args: [aacaaacaaa, aacaaa], expected: [0, 4]}
  - {args: [acgt, ''], raises: ValueError}
