cases:
  - {args: [[]], expected: 0}
  - {args: [[5]], expected: 0}
  - {args: [[6, 5, 4, 3, 2, 1]], expected: 15}
  - {args: [[0, -1]], expected: 1}
  - {args: [[4, 1, 7, 6, 3, 10, 2]], expected: 10}
  - {args: [[10, 3, 11, 7, 4, 8, 6, 5, 11, 5]], expected: 23}
  - {args: [[12, 12, 6, 7, 4, 2, 1, 8, 6]], expected: 25}
  - {args: [[7, 9, 9, 12, 8, 7, 7]], expected: 11}
  - {args: [[11, 1, 1, 9, 4, 6, 9, 12]], expected: 8}
  - {args: [[2, 10, 9, 13, 14, 12]], expected: 3}
  - {args: [[5, 4, 6, 13, 10]], expected: 2}
  - {args: [[2, 12, 5, 7, 10, 9, 10]], expected: 6}
  - {args: [[11, 2, 2, 8, 6]], expected: 5}
  - {args: [[10, 1, 6, 1, 8, 8, 12, 10]], expected: 7}
  - {args: [[4, 9, 11, 14, 16]], expected: 0}
bugs:
  - id: single-inversion
    function: sort_and_count
    description: Taking from the right half adds only one inversion, though the value is smaller than all remaining values of the left half.
    fixed: count += len(left) - i
    faulty: count += 1
concepts:
  - [remaining, rest of the left, unmerged, leftover, left over, len(left) - i, len(left)-i]
  - [only one, only 1, just one, by one, by 1, single inversion, undercount, under-count, adds one, adds 1]
