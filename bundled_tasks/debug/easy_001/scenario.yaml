format: 2
slug: debug/easy_001
kind: debug
name: Paginate a listing
description: '`paginate` must return one page of a listing, with the fields a client needs to navigate. Make it meet the whole contract in its docstring.'
difficulty: easy
split: train
max_steps: 5
function: paginate
cases:
  - {args: [[1, 2, 3, 4, 5], 2, 2], expected: {items: [3, 4], pages: 3, has_next: true}}
  - {args: [[1, 2, 3, 4], 2, 2], expected: {items: [3, 4], pages: 2, has_next: false}}
  - {args: [[1, 2], 0, 5], raises: ValueError}
