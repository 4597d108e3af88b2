format: 2
slug: debug/medium_011
kind: debug
name: Match sales against stock
description: '`cost_of_sales` must return the cost of each sale in a stock ledger, using the oldest stock first. Make it meet the whole contract in its docstring.'
difficulty: medium
split: train
max_steps: 5
function: cost_of_sales
cases:
  - {args: [[[buy, 2, 10], [buy, 5, 12], [sell, 3]]], expected: [32]}
  - {args: [[[buy, 4, 7], [sell, 4]]], expected: [28]}
  - {args: [[[buy, 5, 10], [buy, 5, 20], [sell, 2], [sell, 2]]], expected: [20, 20]}
