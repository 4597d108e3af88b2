format: 2
slug: debug/easy_008
kind: debug
name: Format a duration
description: '`format_duration` must write a whole number of seconds as text such as "1d 2h 5s". Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: format_duration
cases:
  - {args: [3725], expected: 1h 2m 5s}
  - {args: [3600], expected: 1h}
  - {args: [-5], raises: ValueError}
