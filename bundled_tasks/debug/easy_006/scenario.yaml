format: 2
slug: debug/easy_006
kind: debug
name: Choose advert slots
description: '`best_ad_revenue` must return the most revenue from selling advert slots, no two of them adjacent. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: best_ad_revenue
cases:
  - {args: [[2, 7, 9, 3, 1]], expected: 12}
  - {args: [[8, 1, 2, 9]], expected: 17}
  - {args: [[]], expected: 0}
