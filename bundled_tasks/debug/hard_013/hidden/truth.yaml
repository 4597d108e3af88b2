cases:
  - {args: [0, []], expected: []}
  - {args: [1, [[0, 0, 5]]], expected: [[0]]}
  - {args: [2, [[0, 1, 3], [0, 1, 8], [1, 0, 0]]], expected: [[0, 3], [0, 0]]}
  - {args: [5, [[2, 0, 6], [0, 4, 8], [4, 3, 8], [3, 1, 7]]], expected: [[0, 23, null, 16, 8], [null, 0, null, null, null], [6, 29, 0, 22, 14], [null, 7, null, 0, null], [null, 15, null, 8, 0]]}
  - {args: [4, [[1, 2, 9], [2, 3, 3], [3, 0, 8], [3, 0, 7]]], expected: [[0, null, null, null], [19, 0, 9, 12], [10, null, 0, 3], [7, null, null, 0]]}
  - {args: [5, [[4, 2, 7], [2, 3, 9], [3, 1, 7], [1, 0, 2], [0, 2, 8]]], expected: [[0, 24, 8, 17, null], [2, 0, 10, 19, null], [18, 16, 0, 9, null], [9, 7, 17, 0, null], [25, 23, 7, 16, 0]]}
  - {args: [5, [[4, 0, 7], [0, 1, 7], [1, 3, 1], [3, 2, 2], [1, 3, 5]]], expected: [[0, 7, 10, 8, null], [null, 0, 3, 1, null], [null, null, 0, null, null], [null, null, 2, 0, null], [7, 14, 17, 15, 0]]}
  - {args: [4, [[0, 1, 8], [1, 3, 4], [3, 2, 1], [3, 0, 27]]], expected: [[0, 8, 13, 12], [31, 0, 5, 4], [null, null, 0, null], [27, 35, 1, 0]]}
  - {args: [4, [[0, 1, 7], [1, 3, 4], [3, 2, 2]]], expected: [[0, 7, 13, 11], [null, 0, 6, 4], [null, null, 0, null], [null, null, 2, 0]]}
  - {args: [3, [[2, 0, 4], [0, 1, 9], [1, 0, 30]]], expected: [[0, 9, null], [30, 0, null], [4, 13, 0]]}
  - {args: [3, [[0, 2, 4], [2, 1, 2]]], expected: [[0, 6, 4], [null, 0, null], [null, 2, 0]]}
  - {args: [4, [[3, 1, 6], [1, 0, 1], [0, 2, 2]]], expected: [[0, null, 2, null], [1, 0, 3, null], [null, null, 0, null], [7, 6, 9, 0]]}
  - {args: [4, [[1, 3, 7], [3, 0, 9], [0, 2, 8], [0, 3, 29]]], expected: [[0, null, 8, 29], [16, 0, 24, 7], [null, null, 0, null], [9, null, 17, 0]]}
  - {args: [4, [[1, 3, 5], [3, 0, 9], [0, 2, 2]]], expected: [[0, null, 2, null], [14, 0, 16, 5], [null, null, 0, null], [9, null, 11, 0]]}
  - {args: [3, [[2, 1, 2], [1, 0, 8]]], expected: [[0, null, null], [8, 0, null], [10, 2, 0]]}
bugs:
  - id: loop-order
    function: latency_table
    description: The intermediate site varies in the innermost loop instead of the outermost, so pairs are settled from distances not yet computed.
    fixed: 'for via, source, target in product(sites, repeat=3):'
    faulty: 'for source, target, via in product(sites, repeat=3):'
concepts:
  - [outermost, outer loop, innermost, inner loop, loop order, order of the loops, nesting, iteration order]
  - [intermediate, pivot, middle node, middle vertex, relay site, via loop, via variable, k loop]
