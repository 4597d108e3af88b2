cases:
  - {args: [[]], expected: []}
  - {args: [[[sell, 1]]], raises: ValueError}
  - {args: [[[buy, 2, 5], [sell, 1], [sell, 2]]], raises: ValueError}
  - {args: [[[buy, 3, 9]]], expected: []}
  - {args: [[[buy, 2, 12], [buy, 3, 17], [sell, 2], [buy, 1, 6], [sell, 4]]], expected: [24, 57]}
  - {args: [[[buy, 2, 4], [buy, 4, 3], [sell, 4], [buy, 1, 19], [sell, 2], [sell, 1]]], expected: [14, 6, 19]}
  - {args: [[[buy, 3, 16], [buy, 3, 19], [sell, 2], [sell, 4]]], expected: [32, 73]}
  - {args: [[[buy, 4, 11], [sell, 2], [sell, 2]]], expected: [22, 22]}
  - {args: [[[buy, 4, 3], [buy, 4, 19], [sell, 2], [sell, 1], [sell, 4]]], expected: [6, 3, 60]}
  - {args: [[[buy, 5, 19], [buy, 2, 20], [sell, 1], [sell, 3]]], expected: [19, 57]}
  - {args: [[[buy, 4, 14], [buy, 5, 5], [sell, 2], [sell, 3]]], expected: [28, 33]}
  - {args: [[[buy, 6, 7], [buy, 2, 14], [buy, 5, 12], [sell, 4], [sell, 3], [sell, 3]]], expected: [28, 28, 38]}
  - {args: [[[buy, 6, 7], [buy, 2, 11], [sell, 1], [sell, 3], [sell, 4]]], expected: [7, 21, 36]}
  - {args: [[[buy, 4, 10], [sell, 3], [buy, 1, 7], [sell, 1]]], expected: [30, 10]}
  - {args: [[[buy, 5, 12], [buy, 2, 4], [sell, 2], [buy, 1, 15], [buy, 3, 14]]], expected: [24]}
  - {args: [[[buy, 4, 20], [buy, 5, 20], [sell, 4], [sell, 2]]], expected: [80, 40]}
  - {args: [[[buy, 3, 8], [buy, 4, 9], [sell, 3], [buy, 3, 18], [sell, 4]]], expected: [24, 36]}
  - {args: [[[buy, 4, 12], [buy, 4, 5], [sell, 4], [buy, 4, 14], [sell, 1]]], expected: [48, 5]}
  - {args: [[[buy, 3, 19], [buy, 6, 11], [sell, 3], [sell, 1], [buy, 3, 6], [sell, 3]]], expected: [57, 11, 33]}
  - {args: [[[buy, 2, 15], [buy, 3, 19], [buy, 3, 9], [sell, 1], [buy, 1, 14], [buy, 3, 5], [buy, 4, 6]]], expected: [15]}
bugs:
  - id: sell-out
    function: cost_of_sales
    description: Refuses a sale of exactly the remaining stock.
    fixed: 'if quantity > in_stock:'
    faulty: 'if quantity >= in_stock:'
  - id: requeued-lot
    function: cost_of_sales
    description: Puts a partly used purchase behind newer ones.
    fixed: lots.appendleft((available - taken, unit_cost))
    faulty: lots.append((available - taken, unit_cost))
