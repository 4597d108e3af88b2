cases:
  - {args: [[4, 6], 7], expected: null}
  - {args: [[], 3], expected: null}
  - {args: [[], 0], expected: 0}
  - {args: [[2], -1], raises: ValueError}
  - {args: [[5], 5], expected: 1}
  - {args: [[5], 0], expected: 0}
  - {args: [[20, 12, 2, 3], 0], expected: 0}
  - {args: [[1, 12, 20], 0], expected: 0}
  - {args: [[20, 3], 27], expected: 9}
  - {args: [[20, 1], 5], expected: 5}
  - {args: [[1, 3, 20, 12], 17], expected: 4}
  - {args: [[20, 1], 11], expected: 11}
  - {args: [[3, 2, 5, 6], 36], expected: 6}
  - {args: [[2, 1, 5, 3], 34], expected: 8}
  - {args: [[1, 2], 43], expected: 22}
  - {args: [[2, 3], 44], expected: 15}
  - {args: [[1], 23], expected: 23}
  - {args: [[1], 18], expected: 18}
bugs:
  - id: zero-order
    function: fewest_packs
    description: Rejects an order of zero.
    fixed: 'if quantity < 0:'
    faulty: 'if quantity <= 0:'
  - id: unsorted-sizes
    function: fewest_packs
    description: Stops at the first oversized pack although the sizes are not sorted.
    fixed: continue
    faulty: break
