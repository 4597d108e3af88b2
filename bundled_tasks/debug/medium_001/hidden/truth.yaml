cases:
  - {args: [[]], expected: []}
  - {args: [[[3, 3]]], expected: []}
  - {args: [[[5, 2]]], raises: ValueError}
  - {args: [[[0, 9], [4, 3]]], raises: ValueError}
  - {args: [[[-4, -1], [-1, 0]]], expected: [[-4, 0]]}
  - {args: [[[4, 4], [3, 10], [4, 4]]], expected: [[3, 10]]}
  - {args: [[[26, 26], [23, 29], [18, 21]]], expected: [[18, 21], [23, 29]]}
  - {args: [[[17, 19], [23, 26], [10, 14], [2, 5], [22, 27]]], expected: [[2, 5], [10, 14], [17, 19], [22, 27]]}
  - {args: [[[1, 7], [25, 30], [14, 20], [27, 28], [17, 17]]], expected: [[1, 7], [14, 20], [25, 30]]}
  - {args: [[[11, 15], [23, 25], [30, 32], [5, 5]]], expected: [[11, 15], [23, 25], [30, 32]]}
  - {args: [[[10, 18], [0, 7], [26, 26]]], expected: [[0, 7], [10, 18]]}
  - {args: [[[27, 29], [10, 10]]], expected: [[27, 29]]}
  - {args: [[[15, 15], [2, 2], [11, 11], [23, 23], [22, 25]]], expected: [[22, 25]]}
  - {args: [[[24, 29], [4, 11], [28, 32], [6, 11]]], expected: [[4, 11], [24, 32]]}
  - {args: [[[7, 9], [18, 22]]], expected: [[7, 9], [18, 22]]}
  - {args: [[[29, 35], [22, 25]]], expected: [[22, 25], [29, 35]]}
  - {args: [[[0, 4], [6, 14], [10, 18], [19, 21]]], expected: [[0, 4], [6, 18], [19, 21]]}
  - {args: [[[12, 16], [9, 10]]], expected: [[9, 10], [12, 16]]}
  - {args: [[[1, 7], [7, 7], [23, 26], [28, 30]]], expected: [[1, 7], [23, 26], [28, 30]]}
  - {args: [[[11, 13], [18, 24]]], expected: [[11, 13], [18, 24]]}
bugs:
  - id: nested-range
    function: merge_ranges
    description: A range inside the previous one shortens it.
    fixed: merged[-1][1] = max(merged[-1][1], end)
    faulty: merged[-1][1] = end
  - id: empty-range
    function: merge_ranges
    description: An empty range that stands apart is kept.
    fixed: "continue\n        if start < end:\n            merged.append([start, end])"
    faulty: "continue\n        merged.append([start, end])"
