format: 2
slug: debug/medium_012
kind: debug
name: Link duplicate accounts
description: '`link_accounts` must group the accounts that share a contact handle, directly or through others. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: link_accounts
cases:
  - {args: [{u1: [ada], u2: [bo], u3: [ADA]}], expected: [[u1, u3], [u2]]}
  - {args: [{u1: ['', ada], u2: ['']}], expected: [[u1], [u2]]}
  - {args: [{u1: [ada], u2: [bo], u3: [ada, bo]}], expected: [[u1, u2, u3]]}
