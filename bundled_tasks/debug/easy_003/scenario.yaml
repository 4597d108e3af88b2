format: 2
slug: debug/easy_003
kind: debug
name: Moving average
description: '`moving_average` must return the trailing mean at each position of a series of readings. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: moving_average
cases:
  - {args: [[0, 0, 6, 3, 9], 3], expected: [0.0, 0.0, 2.0, 3.0, 6.0]}
  - {args: [[2, 4, 6, 8], 2], expected: [2.0, 3.0, 5.0, 7.0]}
  - {args: [[1, 2], 0], raises: ValueError}
