format: 2
slug: debug/easy_011
kind: debug
name: Add a check digit
description: '`add_check_digit` must return an account number with its Luhn check digit appended. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: add_check_digit
cases:
  - {args: [123-45], expected: '123455'}
  - {args: [4821 07], expected: '4821070'}
  - {args: [12a4], raises: ValueError}
