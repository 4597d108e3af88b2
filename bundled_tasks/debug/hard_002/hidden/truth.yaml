cases:
  - {args: [[], 10], expected: 0}
  - {args: [[[1, 9]], 0], expected: 0}
  - {args: [[[8, 3]], 7], expected: 0}
  - {args: [[[5, 7], [5, 7]], 10], expected: 14}
  - {args: [[[4, 26], [4, 37]], 9], expected: 63}
  - {args: [[[4, 24], [8, 11], [12, 26]], 21], expected: 50}
  - {args: [[[5, 34], [6, 8], [7, 3], [4, 23], [3, 22], [3, 28]], 24], expected: 115}
  - {args: [[[10, 31], [4, 36], [3, 22], [10, 21], [10, 18], [10, 16]], 19], expected: 89}
  - {args: [[[4, 34], [2, 4], [5, 10], [12, 22], [9, 11]], 23], expected: 70}
  - {args: [[[3, 9], [12, 23], [2, 22], [10, 36]], 5], expected: 31}
  - {args: [[[12, 38], [5, 8], [4, 5], [4, 36]], 7], expected: 36}
  - {args: [[[4, 27], [5, 30]], 6], expected: 30}
  - {args: [[[3, 17], [3, 40], [11, 25], [4, 12]], 5], expected: 40}
  - {args: [[[4, 4], [7, 13], [10, 10], [7, 28], [7, 28]], 18], expected: 60}
  - {args: [[[8, 8], [12, 28], [7, 7], [10, 1], [8, 12]], 13], expected: 28}
bugs:
  - id: ascending-spend
    function: best_portfolio
    description: Walks the table in ascending order, so it reads entries that already include the project and funds it more than once.
    fixed: 'for spend in range(budget, cost - 1, -1):'
    faulty: 'for spend in range(cost, budget + 1):'
concepts:
  - [ascending, descending, forward, backward, reverse, increasing order, decreasing order, low to high, high to low]
  - [more than once, multiple times, several times, reuse, re-use, unbounded, twice, repeatedly]
