cases:
  - {args: [[], 1, 1], expected: []}
  - {args: [[[0, a]], 0, 5], raises: ValueError}
  - {args: [[[0, a]], 2, 0], raises: ValueError}
  - {args: [[[0, a], [5, a], [5, a], [7, a], [7, a], [9, b]], 2, 5], expected: [3, 4]}
  - {args: [[[1, a], [8, a], [8, a], [14, a], [15, a], [16, b]], 1, 6], expected: [2, 4]}
  - {args: [[[1, a], [5, a], [10, b], [10, a], [11, b], [11, a], [11, a], [12, a]], 2, 6], expected: [6, 7]}
  - {args: [[[1, b], [3, b], [4, a], [8, a], [9, b], [11, b], [12, a], [16, a]], 1, 4], expected: [1, 5]}
  - {args: [[[1, a], [3, a], [5, a], [6, b], [8, a], [8, b], [10, a]], 1, 5], expected: [1, 2, 5, 6]}
  - {args: [[[0, a], [9, a], [13, b], [13, a], [15, a], [16, a]], 1, 5], expected: [3, 5]}
  - {args: [[[2, a], [3, a], [6, a], [6, a], [6, a], [8, a], [11, a], [14, b]], 1, 5], expected: [1, 2, 3, 4, 6]}
  - {args: [[[0, a], [0, a], [1, a], [4, a], [7, a], [8, a], [9, b], [11, a]], 2, 5], expected: [2, 3, 7]}
  - {args: [[[2, a], [6, b], [9, a], [10, b], [12, a], [13, a], [14, a]], 2, 5], expected: [5]}
  - {args: [[[4, a], [9, a], [11, b], [15, a], [16, a]], 1, 4], expected: [4]}
  - {args: [[[0, b], [1, a], [4, a], [12, a], [15, a], [16, a], [16, a]], 1, 6], expected: [2, 4, 5, 6]}
  - {args: [[[1, b], [3, b], [7, a], [8, a], [9, a], [10, a], [15, b]], 2, 5], expected: [4, 5]}
  - {args: [[[0, a], [0, a], [1, a], [1, a], [10, b]], 1, 5], expected: [1, 2, 3]}
  - {args: [[[1, a], [2, b], [3, a], [5, a], [11, a], [16, b]], 2, 5], expected: [3]}
  - {args: [[[7, a], [8, a], [15, a], [16, a], [16, a]], 1, 6], expected: [1, 3, 4]}
  - {args: [[[4, b], [5, b], [10, a], [10, a], [14, b]], 1, 5], expected: [1, 3]}
  - {args: [[[5, a], [5, a], [12, b], [13, b], [13, a], [14, a], [15, a]], 1, 4], expected: [1, 3, 5, 6]}
bugs:
  - id: window-boundary
    function: rejected_requests
    description: A request exactly one window old still counts.
    fixed: 'while recent and second - recent[0] >= window:'
    faulty: 'while recent and second - recent[0] > window:'
  - id: rejections-count
    function: rejected_requests
    description: Rejected requests use up the allowance.
    fixed: "rejected.append(index)\n        else:\n            recent.append(second)"
    faulty: "rejected.append(index)\n        recent.append(second)"
