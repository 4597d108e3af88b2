format: 2
slug: debug/easy_013
kind: debug
name: Count working days
description: '`working_days` must count the working days from first to last, both included. Make it meet the whole contract in its docstring.'
difficulty: easy
split: eval
max_steps: 5
function: working_days
cases:
  - {args: ['2024-03-04', '2024-03-10', []], expected: 5}
  - {args: ['2024-12-23', '2024-12-27', ['2024-12-25']], expected: 4}
  - {args: ['2024-05-02', '2024-05-01', []], raises: ValueError}
