format: 2
slug: debug/easy_004
kind: debug
name: Validate a sign-up request
description: '`validate_signup` must return the sorted names of the missing or invalid fields of a sign-up request. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: validate_signup
cases:
  - {args: [{username: ada_l, age: 36}], expected: []}
  - {args: [{username: ada lovelace, age: 36}], expected: [username]}
  - {args: [{username: bo, age: 12, plan: team}], expected: [age, username]}
