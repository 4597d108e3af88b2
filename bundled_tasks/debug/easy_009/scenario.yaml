format: 2
slug: debug/easy_009
kind: debug
name: Total expenses by category
description: '`category_totals` must return the total in cents for each category of a CSV expense report. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: category_totals
cases:
  - {args: ["category,amount\nTravel,120\ntravel,30\n"], expected: {travel: 15000}}
  - {args: ["category,amount\nmeals,12.50\nbooks,8\n"], expected: {meals: 1250, books: 800}}
  - {args: ["amount,category\n5,\n"], expected: {other: 500}}
